"""Every signature and flag of release 0.1.0 is still accepted. A later release may add more."""

import inspect
from inspect import Parameter

import pytest
from released_support import frozen_json

import crossword_cp as cw

SIGNATURES = frozen_json("signatures.json")
FLAGS = frozen_json("flags.json")


def assert_accepts(function, released):
    signature = inspect.signature(function)
    now = {name: each for name, each in signature.parameters.items() if name != "self"}
    for place, old in enumerate(released):
        new = now[old["name"]]
        if old["kind"] == "KEYWORD_ONLY":
            assert new.kind in (Parameter.KEYWORD_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
        else:
            assert (new.kind.name, list(now).index(new.name)) == (old["kind"], place)
        if "default" in old:
            assert new.default is not Parameter.empty
            # None and a factory stand for "not given", which the other tests give a meaning.
            if old["default"] not in ("None", "<factory>"):
                assert repr(getattr(new.default, "value", new.default)) == old["default"]
    for name in now.keys() - {old["name"] for old in released}:
        is_variadic = now[name].kind in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
        assert is_variadic or now[name].default is not Parameter.empty, f"{name} is now required"


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_released_name_takes_its_released_arguments(name):
    assert name in cw.__all__ and name in dir(cw)
    found, released = getattr(cw, name), SIGNATURES[name]
    if "parameters" in released:
        assert_accepts(found, released["parameters"])
    for method, parameters in released.get("methods", {}).items():
        assert_accepts(getattr(found, method), parameters)
    for member, value in released.get("values", {}).items():
        assert found[member] == str(found[member]) == value and found(value) is found[member]
    if "base" in released:
        assert released["base"] in [base.__name__ for base in found.__mro__]


@pytest.mark.parametrize("command", FLAGS)
def test_a_released_command_takes_its_released_flags(command, cli):
    """The whole line is parsed before --help acts, and a value is refused only for a switch."""
    given = [flag if kind == "switch" else f"{flag}=1" for flag, kind in FLAGS[command].items()]
    done = cli(command, "--help", *given, "-h")
    assert done.code == 0 and f"crossword-cp {command}" in done.out, done.err


@pytest.mark.parametrize("wrong", ["--no-such-flag", "--all=1"])
def test_help_does_not_hide_a_flag_that_is_not_accepted(wrong, cli):
    assert cli("fill", "--help", wrong).code == 2


def test_the_flags_before_a_command(cli, tmp_path):
    completion = ["--install-completion", "--show-completion"]
    done = cli("--help", "-h", *completion, env={"HOME": str(tmp_path)})
    assert done.code == 0 and all(name in done.out for name in [*FLAGS, *completion])
    assert cli("--version").out.startswith(f"crossword-cp {cw.__version__} (")
