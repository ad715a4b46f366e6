"""The two streams: results, notes, and a progress line that gets out of their way."""

import errno
import io
import json
import math
import sys
from typing import TYPE_CHECKING, Any

import crossword_cp as cw
from crossword_cp.errors import Parameter, parts_of

if TYPE_CHECKING:
    from rich.live import Live

_QUIET_SECONDS = 0.5
_HARMLESS = {code: f"\\x{code:02x}" for code in (*range(10), *range(11, 32), *range(127, 160))}

# Any other parameter, such as `min_score`, has the option of its own name.
_FLAGS = {
    "about": "--reveal",
    "allowed_roots": "--allow-root",
    "banned": "--ban",
    "fragments": "--fragment",
    "min_score_by_length": "--length-min-score",
    "pins": "--pin",
    "preferred": "--prefer",
    "required": "--require",
    "sizes": "--size",
    "rework": "--replace",
}
_OPPOSITES = {
    "hints": "--no-hints",
    "no_shared_roots": "--allow-shared-roots",
    "screen": "--no-screen",
}

_progress_line: "Live | None" = None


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


def print_json(record: dict[str, Any]) -> None:
    print_text(json.dumps(record, ensure_ascii=not is_unicode()))


def print_text(text: str) -> None:
    clear_progress()
    try:
        sys.stdout.write(text + "\n")
        sys.stdout.flush()
    except OSError as error:
        # This is how Windows says that the reader has gone.
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, error.strerror) from error
        raise


def show_progress(progress: "cw.Progress") -> None:
    global _progress_line
    if progress.seconds < _QUIET_SECONDS or not sys.stderr.isatty():
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    if _progress_line is None:
        console = Console(stderr=True)
        _progress_line = Live(
            console=console,
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        _progress_line.start()
    facts = [
        f"{progress.seconds:.1f} s",
        f"{progress.count:,} found" if progress.count else "searching",
    ]
    if progress.share is not None:
        # Rounded down, since 100% would claim the end.
        facts.append(f"about {math.floor(progress.share * 1000) / 10:.1f}% searched")
    if progress.seconds_left is not None:
        facts.append(f"{_roughly(progress.seconds_left)} left")
    line = ", ".join(filter(None, [*facts, progress.note]))
    _progress_line.update(Text(line, no_wrap=True, overflow="ellipsis"), refresh=True)


def _roughly(seconds: float) -> str:
    for unit, size in (("years", 365 * 86400), ("days", 86400), ("hours", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"roughly {seconds / size:,.0f} {unit}"
    return f"roughly {math.ceil(seconds)} s"


def clear_progress() -> None:
    global _progress_line
    if _progress_line:
        _progress_line.stop()
        _progress_line = None


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
