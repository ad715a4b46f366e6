"""The terminal: notes, a progress line that gets out of their way, and Ctrl-C."""

import io
import shutil
import signal
import sys
from typing import Self

from crossword_cp.solvers.run import Progress

_QUIET_SECONDS = 0.5
_ERASE = "\r\x1b[K"
_HARMLESS = {code: f"\\x{code:02x}" for code in (*range(10), *range(11, 32), *range(127, 160))}

_progress_is_shown = False


def prepare_streams() -> None:
    """Files and pipes get UTF-8, so that they read back; a terminal gets what it can show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def is_unicode() -> bool:
    return sys.stdout.encoding.lower().startswith("utf")


def say(message: str) -> None:
    """Messages quote users' files, so control characters are shown and not obeyed."""
    clear_progress()
    print(message.translate(_HARMLESS), file=sys.stderr, flush=True)


def show_progress(progress: Progress) -> None:
    global _progress_is_shown
    if progress.seconds < _QUIET_SECONDS or not sys.stderr.isatty():
        return
    found = f"{progress.count:,} found" if progress.count else "searching"
    line = ", ".join(filter(None, [f"{progress.seconds:.1f} s", found, progress.note]))
    width = shutil.get_terminal_size().columns - 1
    print(_ERASE + line[:width], end="", file=sys.stderr, flush=True)
    _progress_is_shown = True


def clear_progress() -> None:
    global _progress_is_shown
    if _progress_is_shown:
        print(_ERASE, end="", file=sys.stderr, flush=True)
        _progress_is_shown = False


class CtrlC:
    """Puts off one Ctrl-C while a solution is written, so that none is cut short or miscounted."""

    def __enter__(self) -> Self:
        self._held = self._pressed = False
        self._before = signal.signal(signal.SIGINT, self._press)
        return self

    def __exit__(self, *_: object) -> None:
        signal.signal(signal.SIGINT, self._before)

    def hold(self) -> None:
        self._held = True

    def release(self) -> None:
        self._held = False
        if self._pressed:
            raise KeyboardInterrupt

    def _press(self, *_: object) -> None:
        if self._pressed or not self._held:
            raise KeyboardInterrupt
        self._pressed = True


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
