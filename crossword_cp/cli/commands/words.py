"""`crossword-cp words`: its subcommands, and those of them that only read lists."""

import math
import os
from typing import Annotated

from typer import Argument, Option, Typer

from crossword_cp.cli import options, word_editing
from crossword_cp.cli.inputs import USUAL_READING, Reading, require_one_stdin, with_reading
from crossword_cp.cli.report import print_json, print_text
from crossword_cp.cli.terminal import plural, say
from crossword_cp.errors import InputError, note
from crossword_cp.formats.atomic import write_whole
from crossword_cp.formats.words.read import read_words
from crossword_cp.formats.words.write import RULES, list_text, merged, scores_in
from crossword_cp.lexicon import named
from crossword_cp.lexicon.search import search_words
from crossword_cp.puzzle.letters import Spelling, written_out

Query = Annotated[
    str,
    Argument(
        metavar="QUERY",
        help="A pattern, in quotes: . or ? is a letter, * any letters or none, @ a vowel, "
        "# a consonant, [ABC] or [^ABC] a choice.",
    ),
]
Regex = Annotated[
    bool, Option("--regex", help="QUERY is a regular expression; anchor it with ^ and $.")
]
Anagram = Annotated[
    bool, Option("--anagram", help="Find anagrams of QUERY; ? is one more letter, * any more.")
]
Hidden = Annotated[bool, Option("--hidden", help="Find QUERY inside a word, at neither end.")]
Spanning = Annotated[
    bool, Option("--spanning", help="Find QUERY across a space, in a list that has spaces.")
]
Length = Annotated[
    str | None, Option("--length", metavar="N|MIN-MAX", help="Only words of this length.")
]
Screen = Annotated[bool, Option("--screen", help="Leave out slurs and obscenities.")]
HowMany = Annotated[
    int | None, Option("--limit", metavar="N", min=1, help="Show the best N words.")
]
Lists = Annotated[list[str], Argument(metavar="LIST...", help="Files, or the names of lists.")]
Old = Annotated[str, Argument(metavar="OLD", help="A file, or the name of a list.")]
New = Annotated[str, Argument(metavar="NEW", help="The list to hold against it.")]
Output = Annotated[
    str | None, Option("--output", "-o", metavar="FILE", help="Write to this file, not to stdout.")
]
Rule = Annotated[
    str,
    Option(
        "--keep",
        metavar="first|highest|lowest",
        help="The score of a word in several lists. Under highest and lowest, any ban holds.",
    ),
]
NoScores = Annotated[bool, Option("--no-scores", help="Write the words alone.")]


def show(as_json: options.Json = False) -> None:
    """Show the named lists, their sizes and their files.

    Example: crossword-cp words list
    """
    for name, path in ({"bundled": named.BUNDLED} | named.stored()).items():
        try:
            size, state = len(read_words(path)), path
        except InputError as error:
            size, state = 0, str(error)
        if as_json:
            print_json({"name": name, "words": size, "path": path})
        else:
            print_text(f"{name:<12} {size:>9,}  {state}")
    for name in sorted(named.PUBLISHED.keys() - named.stored().keys()):
        say(f"`crossword-cp words get {name}` downloads {named.PUBLISHED[name].title}")


@with_reading
def search(
    query: Query,
    words: options.Words = None,
    regex: Regex = False,
    anagram: Anagram = False,
    hidden: Hidden = False,
    spanning: Spanning = False,
    length: Length = None,
    min_score: options.MinScore = None,
    screen: Screen = False,
    limit: HowMany = None,
    reading: Reading = USUAL_READING,
    as_json: options.Json = False,
) -> None:
    """Find words by pattern, regular expression, anagram or hidden word.

    The best come first, as WORD;SCORE lines. The exit status is 1 if there are none.

    Example: crossword-cp words search "*FISH" --length 8-15
    """
    kind = options.at_most_one(regex=regex, anagram=anagram, hidden=hidden, spanning=spanning)
    found = _matching(words or [], reading, query, kind or "pattern", length, min_score, screen)
    if as_json:
        for word, score in found[:limit]:
            print_json({"word": word, "score": score})
    else:
        _deliver(list_text(found[:limit]))
    shown = f"the best {limit:,} of " if limit and limit < len(found) else ""
    say(shown + plural(len(found), "word"))
    if not found:
        raise SystemExit(1)


def merge(
    lists: Lists,
    output: Output = None,
    keep: Rule = "first",
    language: options.Language = None,
    charset: options.Charset = None,
) -> None:
    """Join lists into one that can be edited, keeping bans, accents and spaces.

    Comments and clues are not copied.

    Example: crossword-cp words merge mine theirs.csv -o both.dict
    """
    if keep not in RULES:
        raise InputError(f"--keep is one of {', '.join(RULES)}, not {keep!r}")
    require_one_stdin(*lists)
    _check_output(output, lists)
    _deliver(list_text(merged(lists, keep, language, charset)), output)


@with_reading
def export(
    lists: Lists,
    output: Output = None,
    length: Length = None,
    min_score: options.MinScore = None,
    screen: Screen = False,
    no_scores: NoScores = False,
    reading: Reading = USUAL_READING,
) -> None:
    """Write the words that a fill could use, sorted, for another program.

    Example: crossword-cp words export mine bundled --min-score 50 -o fill.dict
    """
    _check_output(output, lists)
    found = sorted(_matching(lists, reading, "*", "pattern", length, min_score, screen))
    if not found:
        raise InputError("no word is left to export")
    bare = (f"{written_out(word)}\n" for word, _ in found)
    _deliver("".join(bare) if no_scores else list_text(found), output)


@with_reading
def compare(
    old: Old, new: New, reading: Reading = USUAL_READING, as_json: options.Json = False
) -> None:
    """Show the words that one list lacks (-), gains (+) or scores otherwise (~).

    Example: crossword-cp words compare bundled mine
    """
    require_one_stdin(old, new)
    spelling = Spelling(reading["keep_accents"], reading["language"])
    before, after = (scores_in(each, spelling, reading["charset"]) for each in (old, new))
    counts, lines = dict.fromkeys("-+~", 0), []
    for word in sorted({word for word, _ in before.items() ^ after.items()}):
        was, now = before.get(word), after.get(word)
        sign = "+" if was is None else "-" if now is None else "~"
        counts[sign] += 1
        if as_json:
            print_json({"word": word, "old": was, "new": now})
        else:
            scores = " -> ".join(f"{score:.15g}" for score in (was, now) if score is not None)
            lines.append(f"{sign} {written_out(word)};{scores}\n")
    _deliver("".join(lines))
    lost, gained, rescored = counts.values()
    same = len(before) - lost - rescored
    say(f"{lost:,} only in {old}, {gained:,} only in {new}, {rescored:,} rescored, {same:,} alike")


def _matching(
    lists: list[str],
    reading: Reading,
    query: str,
    kind: str,
    length: str | None,
    min_score: float | None,
    screen: bool,
) -> list[tuple[str, float]]:
    require_one_stdin(*lists)
    if min_score is not None and math.isnan(min_score):
        raise InputError("--min-score must be a number")
    lengths = None
    if length is not None:
        shortest, longest = options.parse_range(length, "--length")
        lengths = range(shortest, longest + 1)
    words = read_words(*lists, **reading)
    return search_words(words, query, kind, min_score=min_score, lengths=lengths, screen=screen)


def _check_output(output: str | None, lists: list[str]) -> None:
    from crossword_cp.formats.puzzles.output import FORMATS, WELL_KNOWN

    extension = os.path.splitext(output or "")[1][1:].lower()
    if extension in WELL_KNOWN or extension in set(FORMATS) - {"text"}:
        raise InputError(f"{output}: a list is written as WORD;SCORE text; name it .dict or .txt")
    if output and os.path.isfile(output):
        paths = filter(os.path.isfile, map(named.locate, lists))
        if any(os.path.samefile(output, path) for path in paths):
            raise InputError(f"{output} would lose whatever is not copied; name another file")
    if output and output.lower() in named.stored():
        note(f"-o writes a file, which here will hide the list named {output}; see `words get`")


def _deliver(text: str, output: str | None = None) -> None:
    if output not in (None, "-"):
        write_whole(output, text.encode())
        say(f"wrote {plural(text.count(chr(10)), 'word')} to {output}")
    elif text:
        print_text(text.removesuffix("\n"))


command = Typer(
    no_args_is_help=True,
    help="""Download, search, edit, merge, compare and export word lists.

    Example: crossword-cp words search "C.T*" --min-score 50
    """,
)
command.command("list")(show)
command.command("get")(word_editing.get)
command.command("remove")(word_editing.remove)
command.command("search")(search)
command.command("add")(word_editing.add)
command.command("set")(word_editing.set_scores)
command.command("ban")(word_editing.ban)
command.command("merge")(merge)
command.command("compare")(compare)
command.command("export")(export)
