"""Fill crossword grids and rebuild diagramless layouts.

The names below are the public interface; every submodule is private. They are imported on first
use, so that the command line pays only for what it runs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from crossword_cp.api.files import Conversion as Conversion
    from crossword_cp.api.files import convert as convert
    from crossword_cp.api.files import puzzle_from_bytes as puzzle_from_bytes
    from crossword_cp.api.files import puzzle_to_bytes as puzzle_to_bytes
    from crossword_cp.api.files import write_puzzle as write_puzzle
    from crossword_cp.api.review import EntryScore as EntryScore
    from crossword_cp.api.review import PuzzleCheck as PuzzleCheck
    from crossword_cp.api.review import check_puzzle as check_puzzle
    from crossword_cp.api.searches import best as best
    from crossword_cp.api.searches import candidates as candidates
    from crossword_cp.api.searches import certain as certain
    from crossword_cp.api.searches import check as check
    from crossword_cp.api.searches import count as count
    from crossword_cp.api.searches import diverse as diverse
    from crossword_cp.api.searches import explain as explain
    from crossword_cp.api.searches import fits as fits
    from crossword_cp.api.searches import generate as generate
    from crossword_cp.api.searches import hint as hint
    from crossword_cp.api.searches import mistakes as mistakes
    from crossword_cp.api.searches import rework as rework
    from crossword_cp.api.searches import sample as sample
    from crossword_cp.api.searches import solve as solve
    from crossword_cp.api.searches import survey as survey
    from crossword_cp.api.words import ListComparison as ListComparison
    from crossword_cp.api.words import ListEdit as ListEdit
    from crossword_cp.api.words import NamedList as NamedList
    from crossword_cp.api.words import NamedLists as NamedLists
    from crossword_cp.api.words import SavedList as SavedList
    from crossword_cp.api.words import ScoreChange as ScoreChange
    from crossword_cp.api.words import ScoredWords as ScoredWords
    from crossword_cp.api.words import add_words as add_words
    from crossword_cp.api.words import ban_words as ban_words
    from crossword_cp.api.words import compare_lists as compare_lists
    from crossword_cp.api.words import export_words as export_words
    from crossword_cp.api.words import get_list as get_list
    from crossword_cp.api.words import merge_lists as merge_lists
    from crossword_cp.api.words import named_lists as named_lists
    from crossword_cp.api.words import remove_list as remove_list
    from crossword_cp.api.words import set_scores as set_scores
    from crossword_cp.construct.design import Design as Design
    from crossword_cp.errors import InputError as InputError
    from crossword_cp.errors import InputWarning as InputWarning
    from crossword_cp.errors import NoSolutionError as NoSolutionError
    from crossword_cp.experiments.comparison import Comparison as Comparison
    from crossword_cp.experiments.comparison import compare as compare
    from crossword_cp.experiments.exporting import ModelFile as ModelFile
    from crossword_cp.experiments.exporting import Proof as Proof
    from crossword_cp.experiments.exporting import decode_answer as decode_answer
    from crossword_cp.experiments.exporting import export as export
    from crossword_cp.experiments.exporting import prove as prove
    from crossword_cp.experiments.results import Result as Result
    from crossword_cp.experiments.verify import Verification as Verification
    from crossword_cp.experiments.verify import verify_encoding as verify_encoding
    from crossword_cp.fill.analysis.candidates import Candidate as Candidate
    from crossword_cp.fill.analysis.candidates import Candidates as Candidates
    from crossword_cp.fill.analysis.remark import Remark as Remark
    from crossword_cp.fill.analysis.review import review as review
    from crossword_cp.fill.clueless import crossword as crossword
    from crossword_cp.fill.encodings.plugin import FillTask as FillTask
    from crossword_cp.fill.problem import FillProblem as FillProblem
    from crossword_cp.fill.problem import SlotRule as SlotRule
    from crossword_cp.formats.clues.text import parse_clues as parse_clues
    from crossword_cp.formats.puzzles.grid_text import parse_grid as parse_grid
    from crossword_cp.formats.puzzles.read import read_clues as read_clues
    from crossword_cp.formats.puzzles.read import read_grid as read_grid
    from crossword_cp.formats.puzzles.read import read_puzzle as read_puzzle
    from crossword_cp.formats.render.pdf import puzzle_pdf as puzzle_pdf
    from crossword_cp.formats.words.read import read_words as read_words
    from crossword_cp.layout.analysis.survey import Survey as Survey
    from crossword_cp.layout.encodings.plugin import LayoutTask as LayoutTask
    from crossword_cp.layout.fragment import Fragment as Fragment
    from crossword_cp.layout.problem import LayoutProblem as LayoutProblem
    from crossword_cp.lexicon.search import search_words as search_words
    from crossword_cp.puzzle.document import Puzzle as Puzzle
    from crossword_cp.puzzle.grid import Grid as Grid
    from crossword_cp.puzzle.grid import Slot as Slot
    from crossword_cp.puzzle.numbering import Numbering as Numbering
    from crossword_cp.puzzle.symmetry import Symmetry as Symmetry
    from crossword_cp.puzzle.words import WordList as WordList
    from crossword_cp.solvers.explanation import Explanation as Explanation
    from crossword_cp.solvers.run import Progress as Progress
    from crossword_cp.solvers.search import Search as Search
    from crossword_cp.solvers.search import Status as Status
    from crossword_cp.solvers.search import Summary as Summary

_EXPORTS = {
    "api.files": ["Conversion", "convert", "puzzle_from_bytes", "puzzle_to_bytes", "write_puzzle"],
    "api.review": ["EntryScore", "PuzzleCheck", "check_puzzle"],
    "api.searches": [
        "best",
        "candidates",
        "check",
        "count",
        "diverse",
        "explain",
        "generate",
        "certain",
        "fits",
        "hint",
        "mistakes",
        "rework",
        "sample",
        "solve",
        "survey",
    ],
    "api.words": [
        "ListComparison",
        "ListEdit",
        "NamedList",
        "NamedLists",
        "SavedList",
        "ScoreChange",
        "ScoredWords",
        "add_words",
        "ban_words",
        "compare_lists",
        "export_words",
        "get_list",
        "merge_lists",
        "named_lists",
        "remove_list",
        "set_scores",
    ],
    "errors": ["InputError", "InputWarning", "NoSolutionError"],
    "solvers.explanation": ["Explanation"],
    "fill.analysis.candidates": ["Candidate", "Candidates"],
    "fill.clueless": ["crossword"],
    "fill.problem": ["FillProblem", "SlotRule"],
    "fill.analysis.remark": ["Remark"],
    "fill.analysis.review": ["review"],
    "formats.clues.text": ["parse_clues"],
    "formats.puzzles.grid_text": ["parse_grid"],
    "formats.puzzles.read": ["read_clues", "read_grid", "read_puzzle"],
    "formats.words.read": ["read_words"],
    "construct.design": ["Design"],
    "layout.problem": ["LayoutProblem"],
    "layout.analysis.survey": ["Survey"],
    "formats.render.pdf": ["puzzle_pdf"],
    "lexicon.search": ["search_words"],
    "experiments.comparison": ["Comparison", "compare"],
    "experiments.exporting": ["ModelFile", "Proof", "decode_answer", "export", "prove"],
    "experiments.results": ["Result"],
    "experiments.verify": ["Verification", "verify_encoding"],
    "fill.encodings.plugin": ["FillTask"],
    "layout.encodings.plugin": ["LayoutTask"],
    "layout.fragment": ["Fragment"],
    "puzzle.document": ["Puzzle"],
    "puzzle.grid": ["Grid", "Slot"],
    "puzzle.numbering": ["Numbering"],
    "puzzle.symmetry": ["Symmetry"],
    "puzzle.words": ["WordList"],
    "solvers.search": ["Search", "Status", "Summary"],
    "solvers.run": ["Progress"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
