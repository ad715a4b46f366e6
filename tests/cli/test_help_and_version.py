"""The options that come before any command."""

import crossword_cp as cw


def test_help_does_not_hide_an_unknown_option(cli):
    assert cli("fill", "--help", "--no-such-flag").code == 2


def test_help_lists_the_commands_and_completion(cli):
    done = cli("-h")
    assert done.code == 0
    assert all(name in done.out for name in ("fill", "layout", "compare", "--install-completion"))


def test_the_version(cli):
    assert cli("--version").out.startswith(f"crossword-cp {cw.__version__} (")
