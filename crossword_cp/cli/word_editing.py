"""The subcommands of `crossword-cp words` that change what the user keeps."""

import re
from typing import Annotated

from typer import Argument, Option

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.options import Reading
from crossword_cp.cli.terminal import print_text, say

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
Score = Annotated[
    float | None, Option("--score", metavar="N", help="The score of the new words. Default: 50.")
]


def get(
    name: Name, origin: Origin = None, replace: Replace = False, charset: options.Charset = None
) -> None:
    """Download the Crossword Nexus list, or keep a copy of any list, under a name.

    Example: crossword-cp words get nexus
    """
    saved = cw.get_list(name, origin, replace=replace, charset=charset)
    if saved.licence:
        print_text(saved.licence + "\n")
    print_text(f"{saved}; use them with -w {name}")


def remove(name: Name) -> None:
    """Delete a named list.

    Example: crossword-cp words remove nexus
    """
    print_text(f"deleted {cw.remove_list(name)}")


def add(own: Own, words: Typed, score: Score = None, *, reading: Reading) -> None:
    """Add words to a list of your own; those already in it keep their scores.

    Example: crossword-cp words add mine "I see" LOL --score 60
    """
    _show(cw.add_words(own, words, score=score, **reading), own)


def set_scores(own: Own, words: Scored, *, reading: Reading) -> None:
    """Set the scores of words in a list of your own, adding any that it lacks.

    Example: crossword-cp words set mine ASAP=60 GEED=20
    """
    changes = {}
    for text in words:
        found = re.fullmatch(r"([^=;]+)[=;]\s*([-+]?\d+(?:[.,]\d+)?)\s*", text)
        if not found:
            raise cw.InputError(f"a word and its score are written as in ASAP=60, not {text!r}")
        changes[found[1]] = float(found[2].replace(",", "."))
    _show(cw.set_scores(own, changes, **reading), own)


def ban(own: Own, words: Typed, *, reading: Reading) -> None:
    """Score words 0 in a list of your own, which bans them from the lists after it.

    Example: crossword-cp words ban mine GEED ESNE
    """
    _show(cw.ban_words(own, words, **reading), own)


def _show(edit: "cw.ListEdit", own: str) -> None:
    print_text(str(edit))
    if edit.is_new:
        say(f"made {edit.path}; put it before a general list: -w {own} -w bundled")
