"""Show a search's solutions and its summary, as text or as JSON Lines."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from typing import Any, NoReturn, Protocol

import typer

from crossword_cp.cli.inputs import within_time
from crossword_cp.cli.terminal import CtrlC, clear_progress, is_unicode, plural, say, show_progress
from crossword_cp.puzzle.grid import Grid
from crossword_cp.search import Ledger, Search, Status, Summary
from crossword_cp.solvers.run import Run

EXIT_CODES = {
    Status.SOLVED: 0,
    Status.IMPOSSIBLE: 1,
    Status.TIMEOUT: 3,
    Status.OUT_OF_MEMORY: 3,
    Status.INTERRUPTED: 130,
}
_STOPPED = {
    Status.TIMEOUT: "timed out",
    Status.OUT_OF_MEMORY: "ran out of memory",
    Status.INTERRUPTED: "interrupted",
}


class Solver(Protocol):
    ledger: Ledger

    def search(self) -> Search: ...

    def count(self) -> Summary: ...


def start_run(wanted: int | None, timeout: float | None, seed: int, jobs: int) -> Run:
    return Run(wanted=wanted, timeout=timeout, seed=seed, jobs=jobs, on_progress=show_progress)


def print_json(record: dict[str, Any]) -> None:
    print_text(json.dumps(record, ensure_ascii=not is_unicode()))


def print_text(text: str) -> None:
    clear_progress()
    sys.stdout.write(text + "\n")
    sys.stdout.flush()


def picture(grid: Grid) -> str:
    """Drawn with its numbers for a terminal; anywhere else, as text that reads back."""
    if not sys.stdout.isatty():
        return str(grid)
    from crossword_cp.formats.drawing import draw

    return draw(grid, ascii_only=not is_unicode())


class Report:
    """The output of one solving command."""

    def __init__(self, noun: str, run: Run, as_json: bool, output: str | None = None) -> None:
        self.noun = noun
        self.run = run
        self.as_json = as_json
        self.fields: dict[str, Any] = {}
        """Further fields of the JSON summary."""
        self.describe: Callable[[Grid], dict[str, Any]] = lambda grid: {}
        """Further JSON fields of a solution."""
        self.last: Grid | None = None
        self._output = None if output == "-" else output
        self._shown = 0

    @contextmanager
    def loading(self, encoding: str) -> Iterator[None]:
        """If time or memory runs out while the input is read, end as a search would."""
        ledger = Ledger(encoding, self.run, str)
        loaded = False
        with suppress(KeyboardInterrupt), ledger.keeping(), within_time(self.run):
            yield
            loaded = True
        if not loaded:
            self.finish(ledger.result())

    def solve(self, solver: Solver, counting: bool) -> Summary:
        if not counting:
            return self.list(solver.search())
        with suppress(KeyboardInterrupt):
            solver.count()
        summary = solver.ledger.result()
        if summary.complete and not self.as_json:
            print_text(str(summary.count))
        return summary

    def list(self, search: Search) -> Summary:
        try:
            with search, self._destination() as deliver, CtrlC() as ctrl_c:
                for grid in search:
                    ctrl_c.hold()
                    deliver(grid)
                    self.last, self._shown = grid, self._shown + 1
                    ctrl_c.release()
        except KeyboardInterrupt:
            summary = replace(search.summary, count=self._shown, complete=False)
            return replace(summary, status=Status.INTERRUPTED)
        return search.summary

    def finish(self, summary: Summary, remark: str = "") -> NoReturn:
        if self.as_json:
            fields = {name: value for name, value in asdict(summary).items() if value is not None}
            print_json(fields | {"seconds": round(summary.seconds, 3)} | self.fields)
        else:
            say(self._sentence(summary, remark))
        raise typer.Exit(EXIT_CODES[summary.status])

    def _sentence(self, summary: Summary, remark: str) -> str:
        found = plural(summary.count, self.noun)
        if summary.status == Status.IMPOSSIBLE:
            text = f"impossible: {summary.reason}"
        elif summary.status == Status.SOLVED:
            text = found + (", and there are no others" if summary.complete else "")
        else:
            so_far = f"{found} so far" if summary.count else f"no {self.noun} yet"
            text = f"{_STOPPED[summary.status]} with {so_far}, which settles nothing about the rest"
            text += f"; {summary.reason}" if summary.reason else ""
        text += f"; {remark}" if remark else ""
        return f"{text} ({summary.encoding}, {summary.seconds:.2f} s)"

    @contextmanager
    def _destination(self) -> Iterator[Callable[[Grid], None]]:
        if self._output is None:
            yield self._print
            return
        from crossword_cp.formats.atomic import AtomicFile

        file = AtomicFile(self._output)

        def deliver(grid: Grid) -> None:
            file.write((("\n" if self._shown else "") + f"{grid}\n").encode())
            if self.as_json:
                self._print(grid)

        try:
            yield deliver
        finally:
            # However the search ends, what it found is kept; if nothing, so is the old file.
            if self._shown:
                file.commit()
            else:
                file.discard()

    def _print(self, grid: Grid) -> None:
        if self.as_json:
            print_json({"grid": grid.rows} | self.describe(grid))
        else:
            print_text(("\n" if self._shown else "") + picture(grid))
