"""`crossword-cp compare`."""

from typing import Annotated, TypedDict

import crossword_cp as cw
from crossword_cp.cli import options
from crossword_cp.cli.modes import Modes
from crossword_cp.cli.options import argument, option
from crossword_cp.cli.terminal import plural, print_text, say, worded

DISAGREEMENT = 1

Source = Annotated[
    str,
    argument(
        "SOURCE",
        "A suite (.toml); a grid, a clue list or a folder of them; instances or stored results "
        "(.jsonl); or, with --verify, an encoding.",
    ),
]
Timeout = Annotated[
    float | None, option("--timeout SECONDS", "CPU time for each run. Default: 10.")
]
Problem = Annotated[
    str | None, option("--problem fill|layout", "Default: fill a grid, lay out a clue list.")
]
Best = Annotated[bool, option("--best", "Search for the best fill, and rank by score.")]
Seeds = Annotated[int | None, option("--seeds N", "Run with seeds 0 to N-1.", min=1, max=10_000)]
Verify = Annotated[
    bool, option("--verify", "Hold the encoding SOURCE to brute force on small random problems.")
]


class Settings(TypedDict):
    """In place of a suite's settings."""

    encodings: Annotated[
        list[str] | None,
        option(
            "--encoding NAME",
            "A name, a plug-in FILE.py or a suite's command. Choices and parameters follow +, as "
            "in sat+eager or bitset+first_width=20. Repeatable. Default: all.",
        ),
    ]
    solvers: Annotated[
        list[str] | None, option("--solver NAME", "Run the SAT encodings with this. Repeatable.")
    ]
    repeats: Annotated[int | None, option("--repeats N", "Make each run N times with one seed.")]
    sample: Annotated[
        int | None, option("--sample N", "Only N of each group's instances, always the same.")
    ]
    timeout: Timeout
    memory: Annotated[int | None, option("--memory MB", "Memory for each run. Default: 4000.")]
    problem: Problem
    symmetry: Annotated[str | None, option("--symmetry NAME", f"{options.SYMMETRIES}.")]
    words: options.Words
    min_score: options.MinScore
    allow_repeats: options.AllowRepeats


class Running(TypedDict):
    """The runs and their report."""

    out: Annotated[
        str | None,
        option(
            "--out -o FOLDER",
            "For the results, the report and its plots. Default: compare-results.",
        ),
    ]
    fresh: Annotated[bool, option("--fresh", "Drop the stored results instead of resuming.")]
    force: Annotated[
        bool, option("--force", "Let the report replace files that are not an earlier report.")
    ]
    allow_commands: Annotated[
        bool, option("--allow-commands", "Run the solvers and plug-ins that a suite names.")
    ]
    cluster: options.Cluster
    jobs: Annotated[
        int | None, option("--jobs N", "Runs at a time: 1, or one a core on --cluster local.")
    ]


command = Modes(
    """Run encodings side by side, check that they agree, and rank them.

    Options override a suite's settings. The exit status is 1 if an answer is wrong or a run fails.

    Example: crossword-cp compare examples/diagramless.txt --size 15 --all --seeds 3
    """,
    heading="What to run",
)


@command.mode()
def compare(
    source: Source,
    all_: options.All,
    count: options.Count,
    best: Best,
    seeds: Seeds,
    size: options.Size,
    settings: Settings,
    reading: options.Reading,
    running: Running,
) -> None:
    goals = [name for name, is_used in (("all", all_), ("count", count), ("best", best)) if is_used]
    if len(goals) > 1:
        raise cw.InputError(f"--{goals[0]} and --{goals[1]} cannot be used together")
    given = options.given(
        goal=goals[0] if goals else None,
        seeds=seeds and list(range(seeds)),
        sizes=size and [size],
        **settings,
        **reading,
        **running,
    )
    # A flag that was not used must not turn a suite's own setting off.
    given = {name: value for name, value in given.items() if value is not False}
    try:
        comparison = cw.compare(
            source, on_result=lambda result, done, total: say(f"[{done}/{total}] {result}"), **given
        )
    except KeyboardInterrupt:
        again = "the same command without --fresh" if running["fresh"] else "the same command"
        say(f"interrupted; {again} resumes from the stored results")
        raise
    print_text(f"{comparison}\n")
    say(f"{plural(len(comparison.results), 'run')}; see {comparison.report}")
    _fail_on(comparison.faults)


@command.mode("verify")
def verify(source: Source, verify: Verify, problem: Problem, timeout: Timeout) -> None:
    given = options.given(problem=problem, timeout=timeout)
    for verification in cw.verify_encoding(source, **given):
        if verification.fault:
            _fail_on([verification.fault])
        print_text(str(verification))


def _fail_on(faults: list[str]) -> None:
    if faults:
        say("\n".join(f"FAULT: {worded(fault)}" for fault in faults))
        raise SystemExit(DISAGREEMENT)
