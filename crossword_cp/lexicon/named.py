"""Word lists that go by a name: the bundled ones, and the plain files in the user's data folder."""

import os
import re
from typing import NamedTuple

import crossword_cp
from crossword_cp.errors import InputError

_DATA = os.path.join(crossword_cp.__path__[0], "data")
BUNDLED, FIRST_BUNDLED = (os.path.join(_DATA, f"english{n}.dict.gz") for n in ("", "-1"))
BUNDLED_NAMES = {"bundled": BUNDLED, "bundled-1": FIRST_BUNDLED}
_EXTENSION = ".dict"


class Published(NamedTuple):
    """A list that anyone may download."""

    title: str
    url: str
    licence_url: str


_NEXUS = "https://raw.githubusercontent.com/Crossword-Nexus/collaborative-word-list/main"
PUBLISHED = {
    "nexus": Published(
        "the Crossword Nexus collaborative word list",
        f"{_NEXUS}/xwordlist.dict",
        f"{_NEXUS}/LICENSE",
    )
}


def folder() -> str:
    """The folder that holds the user's named lists."""
    from platformdirs import user_data_dir

    data = os.environ.get("CROSSWORD_CP_DATA") or user_data_dir("crossword-cp", appauthor=False)
    return os.path.join(data, "words")


def is_name(text: str) -> bool:
    """Whether a list may have this name: with no dot or slash, it cannot leave the folder."""
    return bool(re.fullmatch(r"\w[\w-]{0,63}", text))


def stored_path(name: str) -> str:
    """Where the user's list of this name is, or would be. Letter case makes no difference."""
    if not is_name(name):
        raise InputError(f"a list's name is up to 64 letters, digits and hyphens, not {name!r}")
    if name.lower() in BUNDLED_NAMES:
        raise InputError(
            f"the {name} list cannot be changed; keep your own, and put it first: -w mine -w {name}"
        )
    return stored().get(name.lower()) or os.path.join(folder(), name.lower() + _EXTENSION)


def stored() -> dict[str, str]:
    """The name and the path of each list in the folder."""
    place = folder()
    files = sorted(os.listdir(place)) if os.path.isdir(place) else []
    return {
        name.lower(): os.path.join(place, name + extension)
        for name, extension in map(os.path.splitext, files)
        if extension == _EXTENSION and is_name(name) and name.lower() not in BUNDLED_NAMES
    }


def is_kept(path: str) -> bool:
    """Whether this is the path of a bundled list, or of one in the user's data folder."""
    return os.path.dirname(path) in (_DATA, folder())


def is_file(text: str) -> bool:
    """Whether the text stands for a file, as it does whenever there is one of that name."""
    return not is_name(text) or (os.path.exists(text) and not os.path.isdir(text))


def locate(text: str) -> str:
    """The path of a list that is given by its path or by its name."""
    if is_file(text):
        return text
    name = text.lower()
    if path := BUNDLED_NAMES.get(name) or stored().get(name):
        return path
    if name in PUBLISHED:
        raise InputError(
            f"{text} is not downloaded yet; get it with: crossword-cp words get {name}"
        )
    if not os.path.isdir(text) and (names := ", ".join(stored())):
        raise InputError(f"{text}: there is no such file, and the named lists are bundled, {names}")
    return text
