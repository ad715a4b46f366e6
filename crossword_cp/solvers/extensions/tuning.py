"""Read the parameters in an encoding's name, and hold each to the kind of its default."""

import json
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from importlib import import_module
from typing import Any, get_type_hints

from crossword_cp.errors import InputError
from crossword_cp.solvers.extensions import plugins

_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "a word",
    tuple: "a list in [ ]",
}


def parameters_from(
    assignments: Sequence[str], encoding: str, plugin: str, tuning: str
) -> tuple[tuple[str, Any], ...]:
    """Parse assignments of the form `name=value`, where the value is JSON or a bare word."""
    defaults = getattr(plugins.load(plugin), "PARAMETERS", {}) if plugin else _defaults(tuning)
    values: dict[str, Any] = {}
    for name, _, text in (each.partition("=") for each in assignments):
        if name not in defaults:
            near = get_close_matches(name, defaults, 1)
            advice = f"; did you mean {near[0]}?" if near else ""
            raise InputError(f"the {encoding} encoding has no parameter {name!r} to set{advice}")
        if name in values:
            raise InputError(f"the parameter {name} is given twice")
        values[name] = _value(name, text, defaults[name])
    return tuple(values.items())


def assignment(name: str, value: object) -> str:
    """Write a parameter as it appears in a name, where a `+` would start the next one."""
    if not isinstance(value, str):
        value = json.dumps(value, separators=(",", ":"), default=str)
    return f"{name}={value.replace('e+', 'e')}"


def _defaults(tuning: str) -> Mapping[str, Any]:
    if not tuning:
        return {}
    module = import_module(tuning)
    declared, reserved = get_type_hints(type(module.DEFAULTS)), getattr(module, "RESERVED", ())
    found = {
        name: getattr(module.DEFAULTS, name)
        for name in dir(module.DEFAULTS)
        if name.islower() and not any(fnmatchcase(name, pattern) for pattern in ("_*", *reserved))
    }
    return {
        name: float(value) if declared.get(name) is float else value
        for name, value in found.items()
        if type(value) in _KINDS or hasattr(value, "__members__")
    }


def _value(name: str, text: str, default: object) -> object:
    if members := getattr(default, "__members__", None):
        if text.upper() not in members:
            raise InputError(f"{name} is one of {', '.join(members)}, not {text!r}")
        return text.upper()
    try:
        value = text if isinstance(default, str) else _frozen(json.loads(text.lower()))
    except ValueError:
        value = text
    if type(value) is int and type(default) is float:
        return float(value)
    if type(default) in _KINDS and type(value) is not type(default):
        raise InputError(f"{name} is {_KINDS[type(default)]}, not {text!r}")
    return value


def _frozen(value: object) -> object:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
