"""Convert plain text, numbers and flags without pydantic.

From 0.29 Typer checks every value with it, and loading it takes longer than filling a grid. Typer
still parses the command line, converts whatever is not plain, and words every error.
"""

from contextlib import suppress
from typing import Any, Self

from typer.core import TyperCommand, TyperGroup


class _Converter:
    """Stands in for the one that Typer would build for a parameter."""

    def __init__(self, parameter: Any) -> None:
        described = parameter.type_descriptor
        info = described.parameter_info
        self._kind: Any = None if info.parser else described.annotation
        self._least, self._most = info.min, info.max
        self._build_typers = parameter.get_runtime_param

    def itself(self) -> Self:
        return self

    def coerce(self, value: Any, param: Any, ctx: Any) -> Any:
        if value is None:
            return () if param.multiple or param.nargs == -1 else None
        if self._kind in (str, int, float, list[str]) or type(value) is self._kind is bool:
            with suppress(ValueError):
                plain = self._kind(value)
                is_enough = self._least is None or plain >= self._least
                if is_enough and (self._most is None or plain <= self._most):
                    return plain
        return self._build_typers().coerce(value, param=param, ctx=ctx)


class _PlainValues:
    def get_params(self, ctx: Any) -> Any:
        parameters = super().get_params(ctx)  # type: ignore[misc]
        # Typer 0.28 has no such parts and needs no help. One that drops them is only slower.
        with suppress(AttributeError):
            for parameter in parameters:
                if "get_runtime_param" not in vars(parameter):
                    parameter.get_runtime_param = _Converter(parameter).itself
        return parameters


class PlainCommand(_PlainValues, TyperCommand):
    pass


class PlainGroup(_PlainValues, TyperGroup):
    pass
