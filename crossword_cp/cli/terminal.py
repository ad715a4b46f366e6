"""The terminal: notes, and a progress line that gets out of their way."""

import io
import sys

from crossword_cp.errors import Parameter, parts_of
from crossword_cp.solvers.run import Progress

_QUIET_SECONDS = 0.5
_ERASE = "\r\x1b[K"
_HARMLESS = {code: f"\\x{code:02x}" for code in (*range(10), *range(11, 32), *range(127, 160))}

# Any other parameter, such as `min_score`, has the option of its own name.
_FLAGS = {
    "allowed_roots": "--allow-root",
    "banned": "--ban",
    "fragments": "--fragment",
    "min_score_by_length": "--length-min-score",
    "pins": "--pin",
    "preferred": "--prefer",
    "required": "--require",
    "sizes": "--size",
}
_OPPOSITES = {
    "hints": "--no-hints",
    "no_shared_roots": "--allow-shared-roots",
    "screen": "--no-screen",
}

_progress_is_shown = False


def prepare_streams() -> None:
    """Files and pipes get UTF-8, so that they read back; a terminal gets what it can show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    if sys.platform == "win32" and (sys.stdout.isatty() or sys.stderr.isatty()):
        from colorama import just_fix_windows_console

        # Until it is asked, a console there shows escape sequences as text.
        just_fix_windows_console()


def is_unicode() -> bool:
    return sys.stdout.encoding.lower().startswith("utf")


def worded(message: str) -> str:
    """The message with an option in place of each parameter that it names."""
    parts = parts_of(message)
    return "".join(_option(part) if isinstance(part, Parameter) else part for part in parts)


def _option(parameter: Parameter) -> str:
    name, value = parameter.name, parameter.value
    if value is False:
        return _OPPOSITES[name]
    flag = _FLAGS.get(name, "--" + name.replace("_", "-"))
    if value is None or value is True:
        return flag
    return f"{flag} {value:g}" if isinstance(value, float) else f"{flag} {value}"


def say(message: str) -> None:
    """Messages quote users' files, so control characters are shown and not obeyed."""
    clear_progress()
    print(worded(message).translate(_HARMLESS), file=sys.stderr, flush=True)


def show_progress(progress: Progress) -> None:
    global _progress_is_shown
    if progress.seconds < _QUIET_SECONDS or not sys.stderr.isatty():
        return
    found = f"{progress.count:,} found" if progress.count else "searching"
    line = ", ".join(filter(None, [f"{progress.seconds:.1f} s", found, progress.note]))
    import shutil

    width = shutil.get_terminal_size().columns - 1
    print(_ERASE + line[:width], end="", file=sys.stderr, flush=True)
    _progress_is_shown = True


def clear_progress() -> None:
    global _progress_is_shown
    if _progress_is_shown:
        print(_ERASE, end="", file=sys.stderr, flush=True)
        _progress_is_shown = False


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
