"""Show a search's solutions and its summary, as text or as JSON Lines."""

import errno
import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

from crossword_cp.cli.inputs import within_time
from crossword_cp.cli.interrupts import Uninterrupted
from crossword_cp.cli.terminal import clear_progress, is_unicode, plural, say, show_progress, worded
from crossword_cp.errors import InputError
from crossword_cp.puzzle.grid import Grid
from crossword_cp.solvers.run import Progress, Run
from crossword_cp.solvers.search import Recorder, Search, Status, Summary

if TYPE_CHECKING:
    from crossword_cp.puzzle.document import ClueSheet, Puzzle
    from crossword_cp.solvers.explanation import Diagnosis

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
_SHOWN_SINGLY = 100
_MOST_HELD = 256


class Solver(Protocol):
    recorder: Recorder

    def search(self) -> Search: ...

    def count(self) -> Summary: ...


def start_run(
    wanted: int | None,
    timeout: float | None,
    seed: int,
    jobs: int,
    cluster: str | None = None,
    checkpoint: str | None = None,
) -> Run:
    return Run(
        wanted=wanted,
        timeout=timeout,
        seed=seed,
        jobs=jobs,
        cluster=cluster,
        checkpoint=checkpoint,
    )


def _show_with_share(progress: Progress) -> None:
    if progress.share is not None:
        # Rounded down, since 100% would claim the end.
        done = f"about {math.floor(progress.share * 1000) / 10:.1f}% searched"
        progress = replace(progress, note=", ".join(filter(None, [done, progress.note])))
    show_progress(progress)


def print_json(record: dict[str, Any]) -> None:
    print_text(json.dumps(record, ensure_ascii=not is_unicode()))


def _json_lines(grids: list[tuple[str, ...]]) -> str:
    """Rows seldom need escapes, and joining them is far quicker than encoding each record."""
    encode = partial(json.dumps, ensure_ascii=not is_unicode())
    letters = "".join(map("".join, grids))
    if encode(letters) != f'"{letters}"':
        return "\n".join(encode({"grid": rows}) for rows in grids)
    return "\n".join(['{"grid": ["' + '", "'.join(rows) + '"]}' for rows in grids])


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


def picture(grid: Grid) -> str:
    return _painter()(grid)


def _painter() -> Callable[[Grid], str]:
    """Drawn with its numbers for a terminal; anywhere else, as text that reads back."""
    if not sys.stdout.isatty():
        return str
    from crossword_cp.formats.render.drawing import draw

    return partial(draw, ascii_only=not is_unicode())


class Report:
    """The output of one solving command."""

    def __init__(self, noun: str, run: Run, as_json: bool, output: str | None = None) -> None:
        self.noun = noun
        self.run = replace(run, on_progress=self._on_progress)
        self._release: Callable[[], None] = lambda: None
        self.as_json = as_json
        self.fields: dict[str, Any] = {}
        """Further fields of the JSON summary."""
        self.last: Grid | None = None
        self.template: Puzzle | ClueSheet | None = None
        """What the output file keeps besides the grid."""
        self.is_diagramless = False
        self._details: list[str] = []
        self.output = None if output == "-" else output
        self._shown = 0

    @contextmanager
    def loading(self, encoding: str) -> Iterator[None]:
        """If time or memory runs out while the input is read, end as a search would."""
        recorder = Recorder(encoding, self.run, str)
        loaded = False
        with suppress(KeyboardInterrupt), recorder.recording(), within_time(self.run):
            yield
            loaded = True
        if not loaded:
            self.finish(recorder.result())

    def solve(self, solver: Solver, counting: bool) -> Summary:
        if not counting:
            return self.list(solver.search())
        if self.output:
            raise InputError("--count lists no grids, so there is nothing for -o to write")
        with suppress(KeyboardInterrupt):
            solver.count()
        summary = solver.recorder.result()
        if summary.complete and not self.as_json:
            print_text(str(summary.count))
        return summary

    def list(self, search: Search) -> Summary:
        try:
            with search:
                self.show(search)
        except KeyboardInterrupt:
            summary = replace(search.summary, count=self._shown, complete=False)
            return replace(summary, status=Status.INTERRUPTED)
        return search.summary

    def show(self, grids: Iterable[Grid]) -> None:
        """A grid is held no longer than until the next report of progress, or the end."""
        held: list[Grid] = []

        def release() -> None:
            with Uninterrupted():
                batch, held[:] = held[:], []
                if batch:
                    deliver(batch)
                    self.last, self._shown = batch[-1], self._shown + len(batch)

        with self._destination() as deliver:
            self._release = release
            try:
                for grid in grids:
                    held.append(grid)
                    if self._shown < _SHOWN_SINGLY or len(held) == _MOST_HELD:
                        release()
            finally:
                release()

    def _on_progress(self, progress: Progress) -> None:
        self._release()
        _show_with_share(progress)

    def finish(self, summary: Summary, remark: str = "") -> NoReturn:
        if self.as_json:
            fields = {name: value for name, value in asdict(summary).items() if value is not None}
            whole = {
                n: int(v) for n, v in fields.items() if isinstance(v, float) and v.is_integer()
            }
            if summary.reason:
                fields["reason"] = worded(summary.reason)
            print_json(fields | whole | {"seconds": round(summary.seconds, 3)} | self.fields)
        else:
            say("\n".join([self._sentence(summary, remark), *self._details]))
        raise SystemExit(EXIT_CODES[summary.status])

    def _sentence(self, summary: Summary, remark: str) -> str:
        found = plural(summary.count, self.noun)
        if summary.status == Status.IMPOSSIBLE:
            text = f"impossible: {worded(summary.reason or '')}"
        elif summary.status == Status.SOLVED:
            text = found + (", and there are no others" if summary.complete else "")
        elif summary.score is not None:
            text = f"{_STOPPED[summary.status]}; this is the best {self.noun} so far"
        else:
            so_far = f"{found} so far" if summary.count else f"no {self.noun} yet"
            text = f"{_STOPPED[summary.status]} with {so_far}, which settles nothing about the rest"
            text += f"; {worded(summary.reason)}" if summary.reason else ""
            if self.run.checkpoint:
                text += f"; the same command resumes from {self.run.checkpoint}"
        text += f"; {remark}" if remark else ""
        return f"{text} ({summary.encoding}, {summary.seconds:.2f} s)"

    def explain(self, diagnosis: "Diagnosis") -> None:
        """Add what was found out about an impossible or unsettled problem to the summary."""
        found = asdict(diagnosis.worded())
        found["remedies"] = [worded(str(each)) for each in diagnosis.remedies]
        self.fields |= {
            name: found[name] for name in ("conflict", "minimal", "remedies", "trouble")
        }
        headings = {
            "conflict": "these cannot all hold" + ", but any fewer can" * diagnosis.minimal,
            "remedies": "each of these changes works",
            "trouble": "the search failed most often in",
        }
        for name, heading in headings.items():
            if found[name]:
                self._details += [f"{heading}:", *(f"  {item}" for item in found[name])]

    @contextmanager
    def _destination(self) -> Iterator[Callable[[Sequence[Grid]], None]]:
        if self.output is None:
            yield self._print
            return
        from crossword_cp.formats.puzzles.output import GridOutput

        file = GridOutput(self.output, self.template, diagramless=self.is_diagramless)

        def deliver(grids: Sequence[Grid]) -> None:
            for grid in grids:
                file.add(grid)
            if self.as_json:
                self._print(grids)

        # However the search ends, what it found is kept.
        try:
            yield deliver
        finally:
            with Uninterrupted():
                file.close()

    def _print(self, grids: Sequence[Grid]) -> None:
        if self.as_json:
            print_text(_json_lines([grid.rows for grid in grids]))
        else:
            print_text("\n" * bool(self._shown) + "\n\n".join(map(_painter(), grids)))
