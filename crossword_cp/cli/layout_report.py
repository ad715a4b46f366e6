"""The output of `layout`: tables of counts, maps of certain cells, and why nothing fits."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NoReturn

import crossword_cp as cw
from crossword_cp.cli.layout_input import LayoutOptions, Misread, WholePuzzle
from crossword_cp.cli.options import Searching, Writing
from crossword_cp.cli.report import Report
from crossword_cp.cli.terminal import is_unicode, plural, print_text

_LONGEST_CONFLICT_SHOWN = 8
_LONGEST_BAR = 32


class LayoutReport(Report):
    family: cw.LayoutFamily

    def __init__(
        self, searching: Searching, layout: LayoutOptions, whole: WholePuzzle | None = None
    ) -> None:
        self._layout, self._whole = layout, whole
        self._lists = (whole and whole.words) or []
        super().__init__("puzzle" if self._lists else "layout", searching)

    def load(
        self, writing: Writing | None = None, checkpoint: str | None = None
    ) -> cw.LayoutFamily:
        """Read the input, and open the output. Unreadable numbers get their corrections."""
        try:
            with self.reading():
                self.family = self._layout.load(self._whole)
        except Misread as misread:
            found = cw.corrections(misread.error, misread.family, **self.options())
            reason = found.summary.reason or misread.message
            if not found.remedies:
                raise cw.InputError(reason) from None
            raise cw.InputError(", or ".join(map(str, found.remedies)), " (", reason, ")") from None
        if writing and writing.path:
            inputs = [*self._layout.files, *self._lists]
            sheet = self._layout.clue_sheet()
            self.write_to(writing, sheet, diagramless=True, inputs=inputs, outputs=[checkpoint])
        return self.family

    def guard(self, writing: Writing, inputs: Sequence[str] = (), **keywords: Any) -> None:
        """Refuse now an output, other than layouts, that would erase someone's work."""
        if writing.path:
            # The cells that were drawn are all among those that are certain.
            files = [f for f in self._layout.files if f != self._layout.known.drawn]
            cw.require_replaceable(
                writing.path, inputs=[*inputs, *files], force=writing.force, **keywords
            )

    def conclude(self, summary: cw.Summary, *remarks: str, verdict: bool = True) -> NoReturn:
        """Finish, with what was assumed and what would help if no layout fits."""
        if summary.status != cw.Status.IMPOSSIBLE:
            self.finish(summary, *remarks, verdict=verdict)
        with suppress(KeyboardInterrupt):
            found = cw.explain(self.family, after=summary, **self.options())
            is_short = len(found.conflict) <= _LONGEST_CONFLICT_SHOWN
            self.explain(found, found if is_short else replace(found, conflict=()))
            self.fields["assumed"] = found.assumed
            assumed = "this assumes {size}, {symmetry} symmetry, {style} style"
            self.finish(found.summary, assumed.format(**found.assumed))
        self.finish(summary)

    def show_tally(self, name: str, tally: dict[int, int]) -> None:
        """Print a line for each number of entries or blocks; on a terminal, with a bar."""
        if self.as_json:
            return
        if not sys.stdout.isatty():
            print_text("\n".join(f"{value}\t{count}" for value, count in tally.items()))
            return
        largest, mark = max(tally.values()), "█" if is_unicode() else "#"
        width = max(len(f"{largest:,}"), len("layouts"))
        print_text(f"{name:>7}  {'layouts':>{width}}")
        for value, count in tally.items():
            bar = mark * round(_LONGEST_BAR * count / largest)
            print_text(f"{value:>7}  {count:>{width},}  {bar}".rstrip())

    def finish_count(self, summary: cw.Summary) -> NoReturn:
        if summary.counts is None:
            if not summary.by:
                self.show_count(summary)
            self.conclude(summary)
        for case in summary.counts:
            # Among many sizes, those with no layout would bury the rest.
            if case.count or len(self.family.sizes) == 1:
                self._show_case(case, f"{case.count:,}" if case.complete else "not settled")
        unsettled = sum(not case.complete for case in summary.counts)
        self.conclude(summary, f"{plural(unsettled, 'case')} unsettled" if unsettled else "")

    def finish_fits(self, found: "cw.Fits") -> NoReturn:
        """List the shapes that fit, and show a layout of the likeliest."""
        if not found.fits:
            self.finish_guess(found.summary, found.corrections)
        for case in found.summary.counts or ():
            self._show_case(
                case, ("" if case.complete else "at least ") + plural(case.count, "layout")
            )
        if not self.as_json and not self._file:
            print_text("")
        likeliest = found.fits[0]
        self.show([likeliest.grid])
        self.fields["unique"] = None
        self.finish_guess(
            replace(found.summary, count=1, complete=False),
            found.corrections,
            f"it is {likeliest.problem.size} {likeliest.problem.symmetry}, the likeliest that fits",
            "a mistake is likelier" if found.corrections else "",
            "" if found.summary.complete else "less likely ones may fit too: see --limit",
        )

    def finish_guess(
        self, summary: cw.Summary, corrections: Sequence["cw.Remedy"], *remarks: str
    ) -> NoReturn:
        if corrections:
            self.explain(cw.Explanation(summary=summary, remedies=tuple(corrections)))
        self.finish(summary, *remarks)

    def show_cells(self, found: "cw.Survey", writing: Writing) -> str:
        """Show the certain cells, or a picture of the odds. The result is a remark on them."""
        if not found.settled:
            return ""
        self.fields["certain"] = found.certain
        self.fields |= {"odds": found.odds} if found.odds else {"settled": found.settled}
        if writing.path and (found.odds or not writing.path.lower().endswith(".svg")):
            cw.write_survey(found, writing.path, force=True)
        elif found.odds and not self.as_json and sys.stdout.isatty():
            from crossword_cp.cli.drawing import heat_map

            print_text(heat_map(found.odds, is_unicode()))
        elif not self.as_json:
            print_text(str(found))
        marks = "".join(found.certain)
        doubt = f"{plural(marks[: found.settled].count('?'), 'cell')} in doubt"
        unsettled = len(marks) - found.settled
        return f"{doubt}, and the last {unsettled} not examined" if unsettled else doubt

    def _show_case(self, case: "cw.ShapeCount", outcome: str) -> None:
        if not self.as_json:
            style = "" if case.style == "american" else f"  {case.style}"
            print_text(f"{case.size:<6} {case.symmetry:<19} {outcome:>15}{style}")
