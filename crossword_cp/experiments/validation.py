"""Check data from a file against a dataclass, with pydantic."""

from collections.abc import Hashable, Mapping
from functools import cache
from typing import Any, TypeVar, cast

from crossword_cp.errors import InputError

_Checked = TypeVar("_Checked")


def validated(kind: type[_Checked], data: Mapping[str, Any]) -> _Checked:
    """Build the dataclass, or raise an error that names the first bad key and the cause."""
    # The process of a trial never checks a file, and pydantic would add to its measured memory.
    from pydantic import ValidationError

    try:
        checked: _Checked = _adapter(cast(Hashable, kind)).validate_python(data)
    except ValidationError as errors:
        error = errors.errors()[0]
        key = ".".join(part for part in error["loc"] if isinstance(part, str))
        if error["type"] == "missing":
            raise InputError(f"{key} is missing") from None
        if error["type"] == "value_error":
            raise InputError(f"{key}: {error['ctx']['error']}") from None
        wanted = error["msg"].replace("Input should be", "expected")
        raise InputError(f"{key}: {wanted}, not {error['input']!r}") from None
    return checked


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)
