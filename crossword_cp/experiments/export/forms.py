"""The formats of a model, and which of them a file's name asks for."""

from mimetypes import MimeTypes
from pathlib import PurePath

from crossword_cp.errors import InputError, located

FORMATS = {"cnf": "cnf", "wcnf": "cnf", "mzn": "", "xcsp": "", "pb": "proto", "pbtxt": "proto"}
"""For each format, what its encoding must export. MiniZinc and XCSP3 need no encoding."""

_SUFFIXES = {name: name for name in FORMATS} | {
    "dimacs": "cnf", "xml": "xcsp", "xcsp3": "xcsp",
    "binpb": "pb", "txtpb": "pbtxt", "textproto": "pbtxt",
}  # fmt: skip
_OF_OTHER_SOLVERS = "fzn dzn ozn lp mps nl opb wbo smt smt2 asp eprime wcsp qdimacs drat lrat"
_OF_DOCUMENTS = "puz ipuz jpz xd cfp docx xlsx pptx odt ods rtf md jsonl toml yaml yml"
_OF_ARCHIVES = "gz bz2 xz lzma zst 7z"
_OF_ANY_CONTENT = {"txt", "bin"}


def format_for(path: str | None, asked: str | None = None) -> str | None:
    """Choose a format by the file's name or as asked. None leaves the choice to the encoding."""
    if asked is not None and (asked := _SUFFIXES.get(given := asked.lower())) is None:
        raise InputError(f"unknown format {given!r}; choose from {', '.join(FORMATS)}")
    suffix = PurePath(path or "").suffix.lower()[1:]
    if path and (named := _SUFFIXES.get(suffix)):
        if asked not in (None, named):
            raise located(path, None, f"this is the name of a {named} file, not of {asked}")
        return named
    if path and _is_well_known(suffix):
        offered = ", ".join(f".{name}" for name in FORMATS)
        raise located(path, None, f"export does not write .{suffix} files; it writes {offered}")
    return asked


def require_proof_name(path: str) -> None:
    if (suffix := PurePath(path).suffix.lower()[1:]) != "drat" and _is_well_known(suffix):
        raise located(path, None, f"a proof is written in DRAT, not as a .{suffix} file")


def _is_well_known(suffix: str) -> bool:
    known = {*_SUFFIXES, *" ".join([_OF_OTHER_SOLVERS, _OF_DOCUMENTS, _OF_ARCHIVES]).split()}
    is_known = suffix in known or f".{suffix}" in MimeTypes().types_map[True]
    return is_known and suffix not in _OF_ANY_CONTENT
