"""The subcommands of `crossword-cp words` that change what the user keeps."""

import os
import re
from typing import Annotated

from typer import Argument, Option

from crossword_cp.cli import options
from crossword_cp.cli.inputs import USUAL_READING, Reading, with_reading
from crossword_cp.cli.report import print_text
from crossword_cp.cli.terminal import plural, say
from crossword_cp.errors import InputError
from crossword_cp.formats.markup import printable
from crossword_cp.formats.words import store
from crossword_cp.formats.words.write import OwnList
from crossword_cp.lexicon import named
from crossword_cp.puzzle.letters import Spelling, written_out
from crossword_cp.puzzle.words import DEFAULT_SCORE

Name = Annotated[str, Argument(metavar="NAME", help="The name that -w knows the list by.")]
Origin = Annotated[
    str | None,
    Argument(metavar="[FILE|URL]", help="Where the list is; nexus needs none. - is stdin."),
]
Replace = Annotated[
    bool, Option("--replace", help="Replace the list of that name, and any edits made to it.")
]
Own = Annotated[
    str, Argument(metavar="LIST", help="A name, or a file such as mine.dict; made if need be.")
]
Typed = Annotated[list[str], Argument(metavar="WORD...", help="Put a phrase in quotes.")]
Scored = Annotated[list[str], Argument(metavar="WORD=SCORE...", help="Put a phrase in quotes.")]
Score = Annotated[float, Option("--score", metavar="N", help="The score of the new words.")]


def get(
    name: Name, origin: Origin = None, replace: Replace = False, charset: options.Charset = None
) -> None:
    """Download the Crossword Nexus list, or keep a copy of any list, under a name.

    Example: crossword-cp words get nexus
    """
    path, size, licence = store.install(name, origin, replace=replace, charset=charset)
    if licence:
        print_text(printable(licence).strip() + "\n")
    print_text(f"saved {plural(size, 'word')} in {path}; use them with -w {name}")


def remove(name: Name) -> None:
    """Delete a named list.

    Example: crossword-cp words remove nexus
    """
    print_text(f"deleted {store.remove(name)}")


@with_reading
def add(
    own: Own, words: Typed, score: Score = DEFAULT_SCORE, reading: Reading = USUAL_READING
) -> None:
    """Add words to a list of your own; those already in it keep their scores.

    Example: crossword-cp words add mine "I see" LOL --score 60
    """
    _edit(own, dict.fromkeys(_unscored(words), score), reading, only_new=True)


@with_reading
def set_scores(own: Own, words: Scored, reading: Reading = USUAL_READING) -> None:
    """Set the scores of words in a list of your own, adding any that it lacks.

    Example: crossword-cp words set mine ASAP=60 GEED=20
    """
    changes = {}
    for text in words:
        if not (found := re.fullmatch(r"([^=;]+)[=;]\s*([-+]?\d+(?:[.,]\d+)?)\s*", text)):
            raise InputError(f"a word and its score are written as in ASAP=60, not {text!r}")
        changes[found[1]] = float(found[2].replace(",", "."))
    _edit(own, changes, reading)


@with_reading
def ban(own: Own, words: Typed, reading: Reading = USUAL_READING) -> None:
    """Score words 0 in a list of your own, which bans them from the lists after it.

    Example: crossword-cp words ban mine GEED ESNE
    """
    _edit(own, dict.fromkeys(_unscored(words), 0), reading)


def _unscored(words: list[str]) -> list[str]:
    """Spelling would glue a score to its word, or one word of a list to the next."""
    for text in words:
        if re.search(r"[=;]|,\S|^[-+]?[\d.]+$", text):
            raise InputError(
                f"{text!r} is not one word; put spaces between words, or give scores to `words set`"
            )
    return words


def _edit(own: str, changes: dict[str, float], reading: Reading, only_new: bool = False) -> None:
    if own == "-":
        raise InputError("standard input cannot be edited; name a list or a file")
    path = own
    if not named.is_file(own):
        # A few words under the name of a published list would pass for the list itself.
        path = named.locate(own) if own.lower() in named.PUBLISHED else named.stored_path(own)
        store.make_folder()
    is_new = not os.path.exists(path)
    listed = OwnList(
        path, Spelling(reading["keep_accents"], reading["language"]), reading["charset"]
    )
    before = listed.scores
    made = {w: s for w, s in changes.items() if not (only_new and listed.entry(w) in before)}
    if made:
        listed.set(made)
    for entry in dict.fromkeys(map(listed.entry, changes)):
        was, now = before.get(entry), listed.scores[entry]
        change = "new" if was is None else "unchanged" if was == now else f"was {was:.15g}"
        print_text(f"{written_out(entry)};{now:.15g} ({change})")
    if is_new:
        say(f"made {path}; put it before a general list: -w {own} -w bundled")
