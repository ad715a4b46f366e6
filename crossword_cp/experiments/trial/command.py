"""An outside solver's command line, and the processes that it starts."""

import re
import shlex
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from crossword_cp.errors import InputError
from crossword_cp.experiments.export.exported import Exported
from crossword_cp.experiments.export.forms import FORMATS
from crossword_cp.experiments.export.whole_model import Problem
from crossword_cp.experiments.suite import is_plugin_file

_MODEL = re.compile(rf"\{{({'|'.join(FORMATS)})(?::([^{{}}]+))?\}}")


@dataclass(frozen=True)
class Command:
    """`{cnf}` and its like stand for the model's file, `{cnf:mdd}` also names its encoding."""

    arguments: tuple[str, ...]
    folder: str

    def __str__(self) -> str:
        return shlex.join(self.arguments)

    @property
    def model(self) -> tuple[str, str]:
        """Its format and its encoding."""
        found = {each for argument in self.arguments for each in _MODEL.findall(argument)}
        if len(found) != 1:
            offered = ", ".join(f"{{{name}}}" for name in FORMATS)
            raise InputError(f"a command takes one model, as one of {offered}")
        form, encoding = found.pop()
        return form, str(Path(self.folder, encoding)) if is_plugin_file(
            encoding
        ) else encoding or "auto"

    def exported(self, problem: Problem, goal: str) -> Exported:
        form, encoding = self.model
        if (goal == "all" and FORMATS[form]) or (goal == "count" and FORMATS[form] == "proto"):
            raise InputError(f"a solver of {form} cannot be asked for {goal}")
        if form == "wcnf" and goal != "best":
            raise InputError("wcnf is only for the goal best")
        return Exported(problem, form, encoding, best=goal == "best")

    def require_program(self) -> None:
        name = self.arguments[0]
        if not shutil.which(Path(self.folder, name) if "/" in name else name):
            raise InputError(f"there is no program {name}")

    def filled_in(self, model: Path, seed: int) -> list[str]:
        seeded = (each.replace("{seed}", str(seed)) for each in self.arguments)
        return [_MODEL.sub(lambda _: str(model), each) for each in seeded]


class Descendants:
    """The processes that one has started. Those that were seen are remembered, parent or not."""

    def __init__(self, process_id: int) -> None:
        self._root = psutil.Process(process_id)
        self._seen: set[psutil.Process] = set()

    def usage(self) -> tuple[float, float]:
        """Their CPU seconds so far, and their resident megabytes now."""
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
