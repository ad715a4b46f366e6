"""Turn a suite into trials: each instance with each encoding, command, seed and repeat."""

import os
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from crossword_cp.errors import InputError, located, note
from crossword_cp.experiments.export.exported import REGISTRIES, encoding_named
from crossword_cp.experiments.groups import instances_of
from crossword_cp.experiments.instances import Instance
from crossword_cp.experiments.suite import Group, Suite
from crossword_cp.experiments.trial.command import Command
from crossword_cp.experiments.trial.machine import hash_of
from crossword_cp.experiments.trial.process import Trial
from crossword_cp.fill.abilities import Optimises
from crossword_cp.solvers.encoding import AXES, choose, split_name
from crossword_cp.solvers.extensions import plugins
from crossword_cp.solvers.extensions.tuning import assignment

_Competitor = tuple[str, str | Command, str | None]
"""An encoding or an outside command, as the `encoding`, `solver` and `source` of a `Trial`."""


def plan(suite: Suite) -> list[Trial]:
    """List the trials. Encodings take turns, so a change in the machine's load hits them all."""
    trials = []
    for group in suite.groups:
        try:
            if group.goal == "best" and group.problem != "fill":
                raise InputError("a layout has no score, so the goal best is only for a fill")
            instances = instances_of(group)
            competitors = [*_encodings(group, instances), *_commands(group, instances)]
        except InputError as error:
            raise located(group.name, None, error.message) from None
        turns = product(range(group.repeats), group.seeds, instances, competitors)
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
    """Return the commands among the group's encodings, or all of them if it names no encoding."""
    return {
        name: Command(arguments, os.path.abspath(group.folder))
        for name, arguments in group.commands.items()
        if name in (group.encodings or group.commands)
    }


def _commands(group: Group, instances: list[Instance]) -> Iterator[_Competitor]:
    for name, command in commands_of(group).items():
        try:
            if name in ["auto", *(each.name for each in REGISTRIES[group.problem])]:
                raise InputError("an encoding has this name; choose another")
            command.require_program()
            for each in instances:
                command.exported(each.problem, group.goal)
        except InputError as error:
            raise located(f"commands: {name}", None, error.message) from None
        yield name, command, str(command)


def _encodings(group: Group, instances: list[Instance]) -> Iterator[_Competitor]:
    registry = REGISTRIES[group.problem]
    if group.encodings:
        named = [name for name in group.encodings if name not in group.commands]
    else:
        every = ["auto", *(each.name for each in registry)]
        named = [name for name in every if not _refusal(name, group, instances)]
    for name in set(group.parameters).difference(named, (split_name(each)[0] for each in named)):
        note(f"{group.name}: {name} has parameters, but is not among the encodings")
    variants = list(dict.fromkeys(each for name in named for each in _variants(name, group)))
    uses = Counter(map(_without_folder, variants))
    for name in variants:
        if error := _refusal(name, group, instances):
            raise error
        label = _without_folder(name) if uses[_without_folder(name)] == 1 else name
        plugin = choose(name, registry).plugin
        source = hash_of(Path(plugins.load(plugin).__file__ or "")) if plugin else None
        # The trial must load the very file that was checked here, from any working folder.
        solver = "+".join([plugin, *split_name(name)[1]]) if plugin.endswith(".py") else name
        yield label, solver, source


def _refusal(name: str, group: Group, instances: list[Instance]) -> InputError | None:
    """Return the reason why an encoding cannot run the group, if there is one."""
    try:
        for instance in instances:
            encoding = encoding_named(name, instance.problem)
            if group.goal == "best" and not encoding.can(Optimises):
                raise InputError(f"the {name} encoding cannot honour the goal best")
            is_tuned_cpsat = encoding.exports == "proto" and encoding.parameters
            if is_tuned_cpsat and group.goal in ("all", "count"):
                from crossword_cp.solvers.cpsat import require_listable

                require_listable(dict(encoding.parameters))
    except InputError as error:
        return error
    return None


def _without_folder(name: str) -> str:
    base, choices = split_name(name)
    return "+".join([Path(base).name, *choices])


def _variants(name: str, group: Group) -> Iterator[str]:
    """Cross an encoding with the group's parameters, and with its solvers if it names none."""
    encoding = choose(name, REGISTRIES[group.problem])
    tuned = group.parameters.get(name) or group.parameters.get(split_name(name)[0], {})
    axes = [[assignment(key, value) for value in values] for key, values in tuned.items()]
    takes_solver = name != "auto" and "solver" in encoding.axes
    if takes_solver and group.solvers and set(encoding.choices).isdisjoint(AXES["solver"]):
        axes.insert(0, list(group.solvers))
    for choices in product(*axes):
        yield "+".join([name, *choices])
