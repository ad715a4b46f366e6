"""An outside solver's command line, and the processes that it starts."""

import re
import shlex
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from crossword_cp.errors import InputError
from crossword_cp.experiments.export.exported import FORMATS, Exported
from crossword_cp.experiments.export.whole_model import Problem
from crossword_cp.solvers.encoding import split_name

_MODEL = re.compile(rf"\{{({'|'.join(FORMATS)})(?::([^{{}}]+))?\}}")


@dataclass(frozen=True)
class Command:
    """An outside solver's command line.

    In it `{cnf}` or another format stands for the model's file, and `{cnf:mdd}` also names the
    model's encoding.
    """

    arguments: tuple[str, ...]
    folder: str

    def __str__(self) -> str:
        return shlex.join(self.arguments)

    @property
    def encoding(self) -> str:
        """The encoding that the command names for its model, or else `auto`."""
        named = [name for _, name in self._models() if name]
        base, choices = split_name(named[0] if named else "auto")
        if base.endswith(".py"):
            base = str(Path(self.folder, base))
        return "+".join([base, *choices])

    def exported(self, problem: Problem, goal: str) -> Exported:
        if len(models := self._models()) != 1:
            offered = ", ".join(f"{{{name}}}" for name in FORMATS)
            raise InputError(f"a command takes one model, as one of {offered}")
        form, _ = models.pop()
        if (goal == "all" and FORMATS[form]) or (goal == "count" and FORMATS[form] == "proto"):
            raise InputError(f"a solver of {form} cannot be asked for {goal}")
        if form == "wcnf" and goal != "best":
            raise InputError("wcnf is only for the goal best")
        return Exported(problem, form, self.encoding, best=goal == "best")

    def require_program(self) -> None:
        name = self.arguments[0]
        if not shutil.which(Path(self.folder, name) if "/" in name else name):
            raise InputError(f"there is no program {name}")

    def filled_in(self, model: Path, seed: int) -> list[str]:
        seeded = (each.replace("{seed}", str(seed)) for each in self.arguments)
        return [_MODEL.sub(lambda _: str(model), each) for each in seeded]

    def _models(self) -> set[tuple[str, str]]:
        """Find the format and the encoding of each placeholder for a model."""
        return {each for argument in self.arguments for each in _MODEL.findall(argument)}


class Descendants:
    """The processes that one has started. Those that were seen are remembered, parent or not."""

    def __init__(self, process_id: int) -> None:
        self._root = psutil.Process(process_id)
        self._seen: set[psutil.Process] = set()

    def usage(self) -> tuple[float, float]:
        """Return their CPU seconds so far, and their resident megabytes now."""
        seconds = megabytes = 0.0
        for each in self._alive():
            with suppress(psutil.Error):
                seconds += sum(each.cpu_times()[:4])
                megabytes += each.memory_info().rss / 2**20
        return seconds, megabytes

    def signal(self, number: int) -> None:
        for each in self._alive():
            with suppress(psutil.Error):
                each.send_signal(number)

    def _alive(self) -> set[psutil.Process]:
        with suppress(psutil.Error):
            self._seen = self._seen.union(self._root.children(recursive=True))
        return {each for each in self._seen if each.is_running()}
