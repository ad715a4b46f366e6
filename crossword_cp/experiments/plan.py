"""Turn a suite into trials: each instance with each encoding, command, seed and repeat."""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from crossword_cp.errors import InputError, note
from crossword_cp.experiments.export.exported import REGISTRIES, encoding_named
from crossword_cp.experiments.instances import Instance, instances_of
from crossword_cp.experiments.settings import Group
from crossword_cp.experiments.suite import Suite, is_plugin_file
from crossword_cp.experiments.trial.command import Command
from crossword_cp.experiments.trial.machine import hash_of
from crossword_cp.experiments.trial.process import Trial
from crossword_cp.fill.abilities import Optimises
from crossword_cp.solvers.encoding import AXES, choose, split_name
from crossword_cp.solvers.extensions import plugins
from crossword_cp.solvers.extensions.tuning import assignment

_Entrant = tuple[str, str | Command, str | None]
"""The encoding, the solver and the source of a `Trial`."""


def plan(suite: Suite) -> list[Trial]:
    """Encodings take turns on each instance, so that a change in the machine's load hits all."""
    trials = []
    for group in suite.groups:
        try:
            if group.goal == "best" and group.problem != "fill":
                raise InputError("a layout has no score, so the goal best is only for a fill")
            instances = instances_of(group)
            entrants = [*_encodings(group, instances), *_commands(group, instances)]
        except InputError as error:
            raise InputError(f"{group.name}: {error}") from None
        turns = product(range(group.repeats), group.seeds, instances, entrants)
        trials += [
            Trial(
                group=group.name,
                instance=instance,
                goal=group.goal,
                encoding=name,
                solver=solver,
                source=source,
                seed=seed,
                repeat=repeat,
                timeout=float(group.timeout),
                memory=group.memory,
            )
            for repeat, seed, instance, (name, solver, source) in turns
        ]
    return trials


def commands_of(group: Group) -> dict[str, Command]:
    """Those that the group names among its encodings, or all of them if it names none."""
    return {
        name: Command(arguments, os.path.abspath(group.folder))
        for name, arguments in group.commands.items()
        if name in (group.encodings or group.commands)
    }


def _commands(group: Group, instances: list[Instance]) -> Iterator[_Entrant]:
    for name, command in commands_of(group).items():
        try:
            if name in ["auto", *(each.name for each in REGISTRIES[group.problem])]:
                raise InputError("an encoding has this name; choose another")
            command.require_program()
            for each in instances:
                command.exported(each.problem, group.goal)
        except InputError as error:
            raise InputError(f"commands: {name}: {error}") from None
        yield name, command, str(command)


def _encodings(group: Group, instances: list[Instance]) -> Iterator[_Entrant]:
    def refusal(name: str) -> InputError | None:
        try:
            for each in instances:
                if not encoding_named(name, each.problem).can(Optimises) and group.goal == "best":
                    raise InputError(f"the {name} encoding cannot honour the goal best")
        except InputError as error:
            return error
        return None

    registry = REGISTRIES[group.problem]
    named = [name for name in group.encodings if name not in group.commands]
    if not group.encodings:
        named = [name for name in ["auto", *(each.name for each in registry)] if not refusal(name)]
    for name in set(group.parameters).difference(named, (split_name(each)[0] for each in named)):
        note(f"{group.name}: {name} has parameters, but is not among the encodings")
    variants = list(dict.fromkeys(each for name in named for each in _variants(name, group)))
    short = {name: Path(name).name if is_plugin_file(name) else name for name in variants}
    uses = Counter(short.values())
    for name in variants:
        if error := refusal(name):
            raise error
        plugin = choose(name, registry).plugin
        source = hash_of(Path(plugins.load(plugin).__file__ or "")) if plugin else None
        solver = os.path.abspath(name) if is_plugin_file(name) else name
        yield short[name] if uses[short[name]] == 1 else name, solver, source


def _variants(name: str, group: Group) -> Iterator[str]:
    """Once for each of the group's solvers, if it leaves that open, and each set of parameters."""
    encoding = choose(name, REGISTRIES[group.problem])
    has_solver = name != "auto" and "solver" in encoding.axes
    is_open = has_solver and group.solvers and set(encoding.choices).isdisjoint(AXES["solver"])
    tuned = group.parameters.get(name) or group.parameters.get(split_name(name)[0], {})
    axes = [[assignment(key, value) for value in values] for key, values in tuned.items()]
    for choices in product(*[group.solvers] * bool(is_open), *axes):
        yield "+".join([name, *choices])
