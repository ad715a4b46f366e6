"""The word lists that a request names, and the tasks that are about words alone."""

import warnings
from collections.abc import Iterator
from functools import lru_cache

from crossword_cp import InputError, WordList
from crossword_cp.errors import note
from crossword_cp.formats.files import read_bytes
from crossword_cp.formats.words.read import MAX_LIST_BYTES, add_words, words_from_bytes
from crossword_cp.lexicon.named import BUNDLED, stored
from crossword_cp.lexicon.search import search_words
from crossword_cp.puzzle.letters import LANGUAGES, Spelling
from crossword_cp.solvers.run import Run
from crossword_cp.web.bodies import SearchBody, TaskBody, WordsBody
from crossword_cp.web.wording import Reply

_EXAMPLES = 3
_MATCHES_SHOWN = 300


def lists(body: WordsBody, run: Run) -> Iterator[Reply]:
    """Count each upload's words and bans, and the bans that an earlier list overrides."""
    spelling = Spelling(body.keep_accents, body.language)
    earlier: dict[str, float] = {}
    found = []
    for upload in body.lists:
        scores: dict[str, float] = {}
        add_words((upload.name, upload.content()), spelling, body.charset, scores, note)
        bans = [word for word, score in scores.items() if not score]
        overridden = [word for word in bans if earlier.get(word)]
        found.append(
            {
                "words": len(scores) - len(bans),
                "bans": len(bans),
                "overridden": len(overridden),
                "examples": overridden[:_EXAMPLES],
            }
        )
        earlier = scores | earlier
    yield {"lists": found}


def offers(body: TaskBody, run: Run) -> Iterator[Reply]:
    """Name the lists and the alphabets that this install has."""
    yield {"named": list(stored()), "languages": [code for code in LANGUAGES if code != "en"]}


def search(body: SearchBody, run: Run) -> Iterator[Reply]:
    found = search_words(words_of(body), body.query, body.kind)
    shown = [{"word": word, "score": score} for word, score in found[:_MATCHES_SHOWN]]
    yield {"words": shown, "total": len(found)}


def words_of(body: WordsBody) -> WordList:
    contents = [(upload.name, upload.content()) for upload in body.lists]
    for name in body.named:
        # Only a look-up, so that nothing in a request is ever taken for a path.
        if (path := stored().get(name)) is None:
            raise InputError(f"there is no longer a list named {name}; untick it")
        contents.append((name, read_bytes(path, MAX_LIST_BYTES)))
    if body.bundled:
        contents.append(("the bundled list", read_bytes(BUNDLED)))
    if not contents:
        raise InputError("there is no word list: add one, or switch the bundled list on")
    words, notes = _parsed(tuple(contents), body.keep_accents, body.language, body.charset)
    for each in notes:
        warnings.warn(each.message, stacklevel=1)
    return words


@lru_cache(maxsize=1)
def _parsed(
    contents: tuple[tuple[str, bytes], ...],
    keep_accents: bool,
    language: str | None,
    charset: str | None,
) -> tuple[WordList, list[warnings.WarningMessage]]:
    """Parse the lists. The cache keeps them and their indexes for the child's next request."""
    with warnings.catch_warnings(record=True) as notes:
        return words_from_bytes(contents, keep_accents, language, charset), notes
