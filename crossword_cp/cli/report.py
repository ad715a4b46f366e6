"""Show a search's solutions and its summary, as text or as JSON Lines."""

import json
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import partial
from time import monotonic
from typing import Any, NoReturn, Self

import crossword_cp as cw
from crossword_cp.cli.interrupts import Uninterrupted
from crossword_cp.cli.options import Searching, Spreading, Writing
from crossword_cp.cli.terminal import is_unicode, print_json, print_text, say, show_progress, worded
from crossword_cp.errors import Message, joined

EXIT_CODES = {
    cw.Status.SOLVED: 0,
    cw.Status.IMPOSSIBLE: 1,
    cw.Status.TIMEOUT: 3,
    cw.Status.OUT_OF_MEMORY: 3,
    cw.Status.INTERRUPTED: 130,
}
_SHOWN_SINGLY, _MOST_HELD = 100, 256
_LONGEST_ALARM, _SHORTEST_ALARM = 1e8, 0.05


class _ReadTooLong(Exception):
    pass


class Report:
    """The output of one solving command. As a context, it gives Ctrl-C a summary too."""

    def __init__(self, noun: str, searching: Searching) -> None:
        self.noun, self.as_json, self._searching = noun, searching.as_json, searching
        self.fields: dict[str, Any] = {}
        """Further fields of the JSON summary."""
        self.last: cw.Grid | None = None
        self._started = monotonic()
        self.details: list[str] = []
        """Lines that follow the summary, for people."""
        self._file: cw.GridOutput | None = None
        self._held: list[cw.Grid] = []
        self._shown = 0
        self._checkpoint: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._close_file()
        if isinstance(error, cw.Interrupted):
            self.finish(error.summary)
        stops = {
            KeyboardInterrupt: cw.Status.INTERRUPTED,
            MemoryError: cw.Status.OUT_OF_MEMORY,
            _ReadTooLong: cw.Status.TIMEOUT,
        }
        for kind, status in stops.items():
            if isinstance(error, kind):
                encoding, count = self._searching.encoding, self._shown
                self.finish(
                    cw.Summary(
                        status=status, count=count, complete=False, encoding=encoding, seconds=0
                    )
                )

    @property
    def seconds(self) -> float:
        return monotonic() - self._started

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Reading files counts against the time-out, and readers do not watch the clock."""
        timeout = self._searching.timeout
        if timeout is None or not 0 <= timeout < _LONGEST_ALARM or not hasattr(signal, "setitimer"):
            yield
            return

        def expire(*_: object) -> None:
            raise _ReadTooLong

        before = signal.signal(signal.SIGALRM, expire)
        signal.setitimer(signal.ITIMER_REAL, max(timeout, _SHORTEST_ALARM))
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)

    def options(
        self, spreading: Spreading | None = None, checkpoint: str | None = None
    ) -> "cw.SearchOptions":
        """The keywords for a search that starts now. One that can be spread gets every core."""
        given = self._searching
        options: cw.SearchOptions = {
            "encoding": given.encoding,
            "seed": given.seed,
            "jobs": given.jobs,
            "on_progress": self._on_progress,
        }
        if (timeout := given.timeout) is not None:
            options["timeout"] = max(timeout - self.seconds, 0) if timeout > 0 else timeout
        if spreading:
            options["cluster"] = spreading.cluster
            options["checkpoint"] = self._checkpoint = checkpoint
            if given.jobs is None and spreading.cluster is None:
                options["jobs"] = cw.usable_cores()
        return options

    def write_to(self, writing: Writing, template: Any = None, **keywords: Any) -> None:
        """Send the grids to the file that was named, if any. It refuses to erase anyone's work."""
        if writing.path:
            self._file = cw.GridOutput(writing.path, template, force=writing.force, **keywords)

    def list(self, search: cw.Search) -> cw.Summary:
        """Show each grid as it comes."""
        try:
            with search:
                self.show(search)
        except KeyboardInterrupt:
            status = cw.Status.INTERRUPTED
            return replace(search.summary, status=status, count=self._shown, complete=False)
        return search.summary

    def last_of(self, search: cw.Search, standing: Callable[[cw.Summary], str]) -> cw.Summary:
        """Tell of each improvement, and show the last grid however the search ends."""
        latest = []
        with suppress(KeyboardInterrupt), search:
            for grid in search:
                latest = [grid]
                if not self.as_json:
                    say(f"{self.seconds:6.2f} s  {standing(search.so_far)}")
        self.show(latest)
        return search.summary

    def show(self, grids: Iterable[cw.Grid]) -> None:
        """A long listing is printed in batches, no later than the next progress report."""
        try:
            for grid in grids:
                self._held.append(grid)
                if self._shown < _SHOWN_SINGLY or len(self._held) == _MOST_HELD:
                    self._release()
        finally:
            self._release()

    def show_count(self, summary: cw.Summary) -> None:
        if summary.complete and not self.as_json:
            print_text(str(summary.count))

    def explain(self, found: "cw.Explanation", shown: "cw.Explanation | None" = None) -> None:
        """Add what is known of why there is no solution. `shown` is a shorter one for people."""
        self.fields |= {
            "conflict": list(map(str, found.conflict)),
            "minimal": found.minimal,
            "remedies": [worded(str(remedy)) for remedy in found.remedies],
            "cut_short": found.cut_short,
            "trouble": found.trouble,
        }
        self.details += (shown or found).details()

    def finish(self, summary: cw.Summary, *remarks: str, verdict: bool = True) -> NoReturn:
        """Print the summary and exit. Without `verdict`, a success is told by its remarks alone."""
        self._close_file()
        if self.as_json:
            print_json(_record(replace(summary, seconds=round(self.seconds, 3))) | self.fields)
            raise SystemExit(EXIT_CODES[summary.status])
        is_settled = summary.status in (cw.Status.SOLVED, cw.Status.IMPOSSIBLE)
        if verdict or summary.status != cw.Status.SOLVED:
            remarks = (summary.verdict(self.noun), *remarks)
        if self._checkpoint and not is_settled:
            remarks = (*remarks, f"the same command resumes from {self._checkpoint}")
        if sentence := joined("; ", filter(None, remarks)):
            ending = Message(sentence, f" ({summary.encoding}, {self.seconds:.2f} s)")
            say(joined("\n", [ending, *self.details]))
        raise SystemExit(EXIT_CODES[summary.status])

    def _on_progress(self, progress: cw.Progress) -> None:
        self._release()
        show_progress(progress)

    def _release(self) -> None:
        with Uninterrupted():
            batch, self._held = self._held, []
            if batch:
                self._deliver(batch)
                self.last, self._shown = batch[-1], self._shown + len(batch)

    def _deliver(self, grids: Sequence[cw.Grid]) -> None:
        for grid in grids if self._file else ():
            assert self._file
            self._file.add(grid)
        if self.as_json and grids[0].names:
            for grid in grids:
                print_json({"cells": grid.by_name})
        elif self.as_json:
            print_text(_json_lines([grid.rows for grid in grids]))
        elif not self._file:
            gap = "\n" if self._shown else ""
            print_text(gap + "\n\n".join(map(painter(), grids)))

    def _close_file(self) -> None:
        """However the search ends, what it found is kept."""
        with Uninterrupted():
            if self._file:
                self._file.close()


def unavoided(summary: cw.Summary) -> str:
    """A remark on what an editor would send back, if the grid has any."""
    listed = ", ".join(map(str, summary.objections or ()))
    return listed and f"a search without these failed: {listed}"


def painter() -> Callable[[cw.Grid], str]:
    """A grid is drawn with its numbers for a terminal; anywhere else, as text that reads back."""
    if not sys.stdout.isatty():
        return str
    from crossword_cp.cli.drawing import draw

    return partial(draw, ascii_only=not is_unicode())


def _record(summary: cw.Summary) -> dict[str, Any]:
    """The fields that apply, with a whole score as a whole number."""
    record = {name: value for name, value in asdict(summary).items() if value is not None}
    if summary.reason:
        record["reason"] = worded(summary.reason)
    for name in record.keys() & {"score", "bound"}:
        if float(record[name]).is_integer():
            record[name] = int(record[name])
    return record


def _json_lines(grids: list[tuple[str, ...]]) -> str:
    """Rows seldom need escapes, and joining them is far quicker than encoding each record."""
    encode = partial(json.dumps, ensure_ascii=not is_unicode())
    letters = "".join(map("".join, grids))
    if encode(letters) != f'"{letters}"':
        return "\n".join(encode({"grid": rows}) for rows in grids)
    return "\n".join(['{"grid": ["' + '", "'.join(rows) + '"]}' for rows in grids])
