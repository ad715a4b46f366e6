"""The word lists that a request names, and the tasks that are about words alone."""

import os
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import crossword_cp as cw
from crossword_cp.puzzle.letters import LANGUAGES
from crossword_cp.web.bodies import Limits, SearchBody, TaskBody, Upload, WordsBody
from crossword_cp.web.wording import Reply

_EXAMPLES = 3
_MATCHES_SHOWN = 300


def lists(body: WordsBody, limits: Limits) -> Iterator[Reply]:
    """Count each upload's words and bans, and the bans that an earlier list overrides."""
    earlier: dict[str, float] = {}
    found = []
    for upload in body.lists:
        scores = cw.read_scores(upload.source(), **body.reading())
        bans = [word for word, score in scores.items() if not score]
        overridden = [word for word in bans if earlier.get(word)]
        counts = {"words": len(scores) - len(bans), "bans": len(bans)}
        found.append(counts | {"overridden": len(overridden), "examples": overridden[:_EXAMPLES]})
        earlier = scores | earlier
    yield {"lists": found}


def offers(body: TaskBody, limits: Limits) -> Iterator[Reply]:
    """Name the lists and the alphabets that this install has."""
    named = [name for name in cw.list_paths() if name != "bundled"]
    yield {"named": named, "languages": [code for code in LANGUAGES if code != "en"]}


def search(body: SearchBody, limits: Limits) -> Iterator[Reply]:
    found = cw.search_words(words_of(body), body.query, body.kind)
    shown = [{"word": word, "score": score} for word, score in found[:_MATCHES_SHOWN]]
    yield {"words": shown, "total": len(found)}


def words_of(body: WordsBody) -> cw.WordList:
    # Names are only looked up, so that nothing in a request is ever taken for a path.
    paths = cw.list_paths()
    names = [*body.named, "bundled"] if body.bundled else body.named
    if missing := [name for name in names if name not in paths]:
        raise cw.InputError(f"there is no longer a list named {missing[0]}; untick it")
    if not names and not body.lists:
        raise cw.InputError("there is no word list: add one, or switch the bundled list on")
    files = tuple((paths[name], os.stat(paths[name]).st_mtime_ns) for name in names)
    words, notes = _read(body.own, tuple(body.lists), files, **body.reading())
    for each in notes:
        warnings.warn(each.message, stacklevel=1)
    return words


@lru_cache(maxsize=1)
def _read(
    own: Upload | None,
    uploads: tuple[Upload, ...],
    files: tuple[tuple[str, int], ...],
    **reading: Any,
) -> tuple[cw.WordList, list[warnings.WarningMessage]]:
    """Read the lists, and keep them and their indexes for the child's next request.

    Each file comes with the time of its last change, so that one that was edited is read again.
    """
    first = [own.source()] if own else []
    paths = [path for path, _ in files]
    sources: list[cw.InMemory | str] = [*(upload.source() for upload in uploads), *paths]
    # The page does not show a named list's bans, so no list may override them unseen.
    outranked = [path for path in paths if path not in (sources[0], cw.list_paths()["bundled"])]
    with warnings.catch_warnings(record=True) as notes:
        scores = (cw.read_scores(path, **reading) for path in outranked)
        if bans := [f"{word};0\n" for each in scores for word in each if not each[word]]:
            first.append(cw.InMemory("the named lists' bans", "".join(bans).encode()))
        return cw.read_words(*first, *sources, **reading), notes
