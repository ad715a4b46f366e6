"""`crossword-cp words` and its subcommands."""

import re
from typing import Annotated

from typer import Typer

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.modes import one_mode
from crossword_cp.cli.options import Reading, argument, option, require_one_stdin
from crossword_cp.cli.terminal import plural, print_json, print_text, say

Query = Annotated[
    str,
    argument(
        "QUERY",
        "A pattern, in quotes: . or ? is a letter, * any letters or none, @ a vowel, # a "
        "consonant, [ABC] or [^ABC] a choice.",
    ),
]
Regex = Annotated[bool, option("--regex", "QUERY is a regular expression; anchor it with ^ and $.")]
Anagram = Annotated[
    bool, option("--anagram", "Find anagrams of QUERY; ? is one more letter, * any more.")
]
Hidden = Annotated[bool, option("--hidden", "Find QUERY inside a word, at neither end.")]
Spanning = Annotated[
    bool, option("--spanning", "Find QUERY across a space, in a list that has spaces.")
]
Length = Annotated[str | None, option("--length N|MIN-MAX", "Only words of this length.")]
Screen = Annotated[bool, option("--screen", "Leave out slurs and obscenities.")]
HowMany = Annotated[int | None, option("--limit N", "Show the best N words.", min=1)]
Timeout = Annotated[
    float | None, option("--timeout SECONDS", "Give up on --regex then. Default: 30.")
]
Lists = Annotated[list[str], argument("LIST...", "Files, or the names of lists.")]
Old = Annotated[str, argument("OLD", "A file, or the name of a list.")]
New = Annotated[str, argument("NEW", "The list to hold against it.")]
Output = Annotated[str | None, option("--output -o FILE", "Write to this file, not to stdout.")]
Rule = Annotated[
    str,
    option(
        "--keep first|highest|lowest",
        "The score of a word in several lists. Under highest and lowest, any ban holds.",
    ),
]
NoScores = Annotated[bool, option("--no-scores", "Write the words alone.")]
Name = Annotated[str, argument("NAME", "The name that -w knows the list by.")]
Origin = Annotated[
    str | None, argument("[FILE|URL]", "Where the list is; nexus needs none. - is stdin.")
]
Replace = Annotated[
    bool, option("--replace", "Replace the list of that name, and any edits made to it.")
]
Own = Annotated[str, argument("LIST", "A name, or a file such as mine.dict; made if need be.")]
Typed = Annotated[list[str], argument("WORD...", "Put a phrase in quotes.")]
Scored = Annotated[list[str], argument("WORD=SCORE...", "Put a phrase in quotes.")]
Score = Annotated[float | None, option("--score N", "The score of the new words. Default: 50.")]


def show(as_json: options.Json = False) -> None:
    """Show the named lists, their sizes and their files.

    Example: crossword-cp words list
    """
    found = cw.named_lists()
    if as_json:
        for each in found.lists:
            print_json({"name": each.name, "words": each.size, "path": each.path})
    else:
        print_text(str(found))
    for name, title in found.downloadable.items():
        say(f"`crossword-cp words get {name}` downloads {title}")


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
    timeout: Timeout = None,
    *,
    reading: Reading,
    as_json: options.Json = False,
) -> None:
    """Find words by pattern, regular expression, anagram or hidden word.

    The best come first, as WORD;SCORE lines. The exit status is 1 if there are none.

    Example: crossword-cp words search "*FISH" --length 8-15
    """
    flags = {"regex": regex, "anagram": anagram, "hidden": hidden, "spanning": spanning}
    kind, *others = [name for name, is_used in flags.items() if is_used] or ["pattern"]
    if others:
        raise cw.InputError(f"--{kind} and --{others[0]} cannot be used together")
    require_one_stdin(*words or [])
    lengths = _lengths(length)
    found = cw.search_words(
        cw.read_words(*words or [], **reading),
        query,
        kind,
        min_score=min_score,
        lengths=lengths,
        screen=screen,
        timeout=timeout,
    )
    if as_json:
        for word, score in found[:limit]:
            print_json({"word": word, "score": score})
    elif found:
        print_text(str(cw.ScoredWords(found[:limit])))
    shown = f"the best {limit:,} of " if limit and limit < len(found) else ""
    say(shown + plural(len(found), "word"))
    if not found:
        raise SystemExit(1)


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
    _show_edit(cw.add_words(own, words, score=score, **reading), own)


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
    _show_edit(cw.set_scores(own, changes, **reading), own)


def ban(own: Own, words: Typed, *, reading: Reading) -> None:
    """Score words 0 in a list of your own, which bans them from the lists after it.

    Example: crossword-cp words ban mine GEED ESNE
    """
    _show_edit(cw.ban_words(own, words, **reading), own)


def _show_edit(edit: "cw.ListEdit", own: str) -> None:
    print_text(str(edit))
    if edit.is_new:
        say(f"made {edit.path}; put it before a general list: -w {own} -w bundled")


def merge(
    lists: Lists,
    output: Output = None,
    force: options.Force = False,
    keep: Rule = "first",
    language: options.Language = None,
    charset: options.Charset = None,
) -> None:
    """Join lists into one that can be edited, keeping bans, accents and spaces.

    Comments and clues are not copied.

    Example: crossword-cp words merge mine theirs.csv -o both.dict
    """
    require_one_stdin(*lists)
    path = None if output == "-" else output
    merged = cw.merge_lists(
        *lists, keep=keep, output=path, force=force, language=language, charset=charset
    )
    _deliver(merged, path)


def export(
    lists: Lists,
    output: Output = None,
    force: options.Force = False,
    length: Length = None,
    min_score: options.MinScore = None,
    screen: Screen = False,
    no_scores: NoScores = False,
    *,
    reading: Reading,
) -> None:
    """Write the words that a fill could use, sorted, for another program.

    Example: crossword-cp words export mine bundled --min-score 50 -o fill.dict
    """
    require_one_stdin(*lists)
    path = None if output == "-" else output
    exported = cw.export_words(
        *lists,
        output=path,
        force=force,
        min_score=min_score,
        lengths=_lengths(length),
        screen=screen,
        with_scores=not no_scores,
        **reading,
    )
    _deliver(exported, path)


def compare(old: Old, new: New, *, reading: Reading, as_json: options.Json = False) -> None:
    """Show the words that one list lacks (-), gains (+) or scores otherwise (~).

    Example: crossword-cp words compare bundled mine
    """
    require_one_stdin(old, new)
    found = cw.compare_lists(old, new, **reading)
    if as_json:
        for change in found.changes:
            print_json({"word": change.word, "old": change.old, "new": change.new})
    elif found.changes:
        print_text(str(found))
    say(
        f"{len(found.lost):,} only in {old}, {len(found.gained):,} only in {new}, "
        f"{len(found.rescored):,} rescored, {found.alike:,} alike"
    )


def _lengths(text: str | None) -> range | None:
    if text is None:
        return None
    shortest, longest = options.parse_range(text, "--length")
    return range(shortest, longest + 1)


def _deliver(scored: "cw.ScoredWords", path: str | None) -> None:
    if path:
        say(f"wrote {plural(len(scored.words), 'word')} to {path}")
    else:
        print_text(str(scored))


command = Typer(
    no_args_is_help=True,
    help="""Download, search, edit, merge, compare and export word lists.

    Example: crossword-cp words search "C.T*" --min-score 50
    """,
)
command.command("list")(one_mode(show))
command.command("get")(one_mode(get))
command.command("remove")(one_mode(remove))
command.command("search")(one_mode(search))
command.command("add")(one_mode(add))
command.command("set")(one_mode(set_scores))
command.command("ban")(one_mode(ban))
command.command("merge")(one_mode(merge))
command.command("compare")(one_mode(compare))
command.command("export")(one_mode(export))
