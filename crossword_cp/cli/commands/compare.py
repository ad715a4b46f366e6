"""`crossword-cp compare`."""

from typing import Annotated, Any

from typer import Argument, Option

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.options import Reading
from crossword_cp.cli.terminal import plural, print_text, say, worded

DISAGREEMENT = 1

Source = Annotated[
    str,
    Argument(
        metavar="SOURCE",
        help="A suite (.toml); a grid, a clue list or a folder of them; instances or stored "
        "results (.jsonl); or, with --verify, an encoding.",
    ),
]
Out = Annotated[
    str | None,
    Option(
        "--out",
        "-o",
        metavar="FOLDER",
        help="For the results, the report and its plots. Default: compare-results.",
    ),
]
Force = Annotated[
    bool, Option("--force", help="Let the report replace files that are not an earlier report.")
]
Fresh = Annotated[bool, Option("--fresh", help="Drop the stored results instead of resuming.")]
Encodings = Annotated[
    list[str] | None,
    Option(
        "--encoding",
        metavar="NAME",
        help="A name, a plug-in FILE.py or a suite's command. Choices and parameters follow +, as "
        "in sat+eager or bitset+first_width=20. Repeatable. Default: all.",
    ),
]
Solvers = Annotated[
    list[str] | None,
    Option("--solver", metavar="NAME", help="Run the SAT encodings with this. Repeatable."),
]
Seeds = Annotated[
    int | None, Option("--seeds", metavar="N", min=1, max=10_000, help="Run with seeds 0 to N-1.")
]
Timeout = Annotated[
    float | None, Option("--timeout", metavar="SECONDS", help="CPU time for each run. Default: 10.")
]
Memory = Annotated[
    int | None, Option("--memory", metavar="MB", help="Memory for each run. Default: 4000.")
]
Problem = Annotated[
    str | None,
    Option("--problem", metavar="fill|layout", help="Default: fill a grid, lay out a clue list."),
]
SymmetryName = Annotated[
    str | None, Option("--symmetry", metavar="NAME", help=f"{options.SYMMETRIES}.")
]
Workers = Annotated[
    int | None,
    Option(
        "--jobs",
        metavar="N",
        help="Runs at a time. Default: 1, or with --cluster local one a core.",
    ),
]
Repeats = Annotated[
    int | None, Option("--repeats", metavar="N", help="Make each run N times, with the same seed.")
]
Sample = Annotated[
    int | None,
    Option("--sample", metavar="N", help="Only N of each group's instances, always the same."),
]
Best = Annotated[bool, Option("--best", help="Search for the best fill, and rank by score.")]
AllowCommands = Annotated[
    bool,
    Option(
        "--allow-commands", help="Run the outside solvers and plug-in files that a suite names."
    ),
]
Verify = Annotated[
    bool,
    Option("--verify", help="Hold the encoding SOURCE to brute force on small random problems."),
]


def command(
    source: Source,
    out: Out = None,
    fresh: Fresh = False,
    force: Force = False,
    allow_commands: AllowCommands = False,
    verify: Verify = False,
    encoding: Encodings = None,
    solver: Solvers = None,
    seeds: Seeds = None,
    repeats: Repeats = None,
    sample: Sample = None,
    timeout: Timeout = None,
    memory: Memory = None,
    all_: options.All = False,
    count: options.Count = False,
    best: Best = False,
    problem: Problem = None,
    size: options.Size = None,
    symmetry: SymmetryName = None,
    words: options.Words = None,
    min_score: options.MinScore = None,
    allow_repeats: options.AllowRepeats = False,
    *,
    reading: Reading,
    cluster: options.Cluster = None,
    jobs: Workers = None,
) -> None:
    """Run encodings side by side, check that they agree, and rank them.

    Options override a suite's settings. The exit status is 1 if an answer is wrong or a run fails.

    Example: crossword-cp compare examples/diagramless.txt --size 15 --all --seeds 3
    """
    goals = [name for name, is_used in (("all", all_), ("count", count), ("best", best)) if is_used]
    if len(goals) > 1:
        raise cw.InputError(f"--{goals[0]} and --{goals[1]} cannot be used together")
    given: dict[str, Any] = {
        "out": out,
        "encodings": encoding or None,
        "solvers": solver or None,
        "seeds": seeds and list(range(seeds)),
        "repeats": repeats,
        "sample": sample,
        "timeout": timeout,
        "memory": memory,
        "goal": goals[0] if goals else None,
        "problem": problem,
        "sizes": size and [size],
        "symmetry": symmetry,
        "words": words or None,
        "min_score": min_score,
        "allow_repeats": allow_repeats or None,
        **{key: value or None for key, value in reading.items()},
    }
    given = options.given(**given)
    if verify:
        _verify(source, given)
        return
    try:
        comparison = cw.compare(
            source,
            fresh=fresh,
            force=force,
            allow_commands=allow_commands,
            jobs=jobs,
            cluster=cluster,
            on_result=lambda result, done, total: say(f"[{done}/{total}] {result}"),
            **given,
        )
    except KeyboardInterrupt:
        again = "the same command without --fresh" if fresh else "the same command"
        say(f"interrupted; {again} resumes from the stored results")
        raise
    print_text(f"{comparison}\n")
    say(f"{plural(len(comparison.results), 'run')}; see {comparison.report}")
    _fail_on(comparison.faults)


def _verify(name: str, given: dict[str, Any]) -> None:
    given.pop("out", None)
    if not given.keys() <= {"problem", "timeout"}:
        raise cw.InputError(
            "--verify makes its own problems, so it takes only --problem and --timeout"
        )
    for verification in cw.verify_encoding(name, **given):
        if verification.fault:
            _fail_on([verification.fault])
        print_text(str(verification))


def _fail_on(faults: list[str]) -> None:
    if faults:
        say("\n".join(f"FAULT: {worded(fault)}" for fault in faults))
        raise SystemExit(DISAGREEMENT)
