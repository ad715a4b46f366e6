"""Every number that steers the bitset search. None of them can change which solutions there are.

An *inverse temperature* is how much scores count against ease of crossing. A *pruning threshold*
makes a beam drop the rows whose belief is under that part of their slot's mean. *Work* is the
kernels' own count of their steps, the same in every run.

Each component has a class here. `Parameters` joins them, so that users can name any value
directly, as in `bitset+first_width=20`. Stored suites hold those names, so none may change.
"""

from dataclasses import dataclass, replace

from crossword_cp.fill.encodings.guidance import Guidance
from crossword_cp.solvers.run import Run


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class DepthFirstSettings:
    """How often the complete search pauses, how it branches, and when the endgame takes over."""

    work_between_ticks: int = 2_000_000
    solutions_between_ticks: int = 512
    work_per_effort: float = 2e8
    failure_growth: float = 1.001
    """Each failure counts this much more than the one before it, at first."""
    memory_per_failure: float = 0.5
    """Each lengthens the span over which they fade by this: a long proof needs steady weights."""
    symbol_noise: float = 0.6
    """The random part of the choice of a symbol, which makes one seed differ from another."""
    smaller_slot_weight: float = 3
    """In the endgame, how much more the smaller of two crossing slots counts."""
    deepest_weighed: int = 6
    """Below this level, an exhaustive search takes symbols in any order."""
    endgame_cells: int = 36
    endgame_rows: int = 32_000
    """The most open cells, and rows in all their slots, that the packed search takes over."""
    widest_vector: int = 512
    """The most bits that the search handles in one instruction. It changes only the speed."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RestartSettings:
    """The depth-first searches for a first fill."""

    probes: tuple[tuple[float, int], ...] = ((0.25, 80), (0.5, 150), (0.5, 150), (0.7, 150))
    """For each score-restricted probe: the best share of each table, and its conflicts."""
    probe_inverse_temperature: float = 3.0
    restart_inverse_temperatures: tuple[float, ...] = (3.0, 1.5, 0.7, 0.3, 0.0)
    first_restart: float = 200
    """How many conflicts the first restart is allowed."""
    restart_growth: float = 1.2
    quick_restarts: int = 5
    late_restart_growth: float = 1.7
    """The allowance grows faster after the quick restarts, since each sets a proof back."""
    restarts_before_beams: int = 3
    head_start_of_restarts: float = 1e7
    """The work that restarts may take before a count begins."""
    restart_share: float = 0.05
    """Until a count meets a fill, restarts may take this part of the work that it expects."""
    least_share_counted: float = 0.005
    """In that expectation, the count is taken to have done at least this share of its search."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BeliefSettings(Guidance):
    """When the compiled belief propagation revises a slot, and what it drops."""

    residual_per_row: float = 1.2e-3
    rows_of_overhead: int = 30
    """A slot is revised once its residual is worth its rows plus this overhead."""
    eager_revisions: int = 40
    """Beliefs can swing for ever, so each revision after these must be worth more than the last."""
    symbol_threshold: float = 0.04
    """A large slot drops a symbol whose chance is under this part of the pruning threshold."""
    rounds_before_pruning: int = 2


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BeamSettings:
    """The size of one beam search, and the partial solutions that it starts again from."""

    worth_of_a_cell: float = 0.1
    """What each decided cell adds to a partial solution's log count, to give its merit."""
    worth_of_a_sweep: float = 1.0
    """How much more merit a partial solution needs than the one that it came from."""
    lead_worths: tuple[float, ...] = (0.15, 0.5)
    """A sweep's furthest nodes are its best ones, if a decided cell is worth each of these."""
    erosion_depths: tuple[int, ...] = (1, 2, 3, 5, 8)
    """Each gives a partial solution: a node's letters that are further from an open cell."""
    least_foothold: int = 15
    """The fewest cells in a partial solution."""
    beam_bytes: int = 100_000_000
    work_of_starting_a_beam: int = 500_000
    first_width: int = 10


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class PortfolioSettings:
    """The series of beam searches that looks for a first fill."""

    widening: float = 1.6
    """The width grows by this after a search that was too narrow."""
    schedule: tuple[tuple[float, float], ...] = (
        (2.0, 0.04), (1.0, 0.03), (0.5, 0.02), (0.0, 0.02), (0.0, 0.01), (0.0, 0.005),
    )  # fmt: skip
    """The inverse temperature and the pruning threshold of each step."""
    steps_repeated: int = 3
    """After the schedule ends, this many of its last steps take turns."""
    searches_per_step: int = 2
    beam_share_if_hopeful: float = 6.0
    beam_share_otherwise: float = 0.5
    beam_share_near_proof: float = 0.2
    """The work that beams may take for each unit of the complete search's."""
    restarts_before_proof: int = 10
    left_near_proof: float = 0.25
    """A proof is near if, after that many restarts, the search has less than this share left."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ScoringBeamSettings:
    """The beam searches that raise the score of a fill."""

    scoring_threshold: float = 0.002
    scoring_inverse_temperatures: tuple[float, float, float] = (0.5, 3.0, 20.0)
    """The least, the first and the most. Beyond that, beliefs settle on rows that do not fit."""
    cooling: float = 1.15
    heating: float = 1.3
    """The inverse temperature rises by `cooling` after a success, and falls by this otherwise."""
    scoring_widening: float = 1.2
    climbing_weights: tuple[float, ...] = (0.4, 0.7, 1.4)
    """In a brief search of one area, each unit of score multiplies a row's weight by e to one of
    these powers."""
    conflicts_before_a_beam: int = 20
    climbing_width: int = 50


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ProofSettings:
    """How the search for the best fill shares its work between beams and proofs."""

    proof_inverse_temperature: float = 6.0
    conflicts_per_turn: int = 150
    head_start_of_proof: float = 5e6
    head_start_of_whole: float = 1e8
    """The work that proofs, and beams over the whole grid, may take before they must share."""
    work_of_checking_a_fill: int = 100_000
    proof_share: float = 0.25
    most_proof_share: float = 8.0
    """The work that proofs may take for each unit of the beams': as a rule, and at most."""
    least_progress: float = 0.03
    """A proof is getting somewhere if, lately, it has cut what it has left by this much."""
    plain_shares: tuple[float, float, float] = (0.1, 1.0, 4.0)
    """The work that the plain search may take for each unit of the decomposition's: as a rule,
    if it is getting somewhere or its end seems in reach, and if both hold."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BoundSettings:
    """The bound on the best fill, by prices on letters and then region by region."""

    work_of_pricing_a_row: float = 20
    """Pricing starts once the proof's share has saved up this much for each live row."""
    first_region: int = 14
    """The most slots in one of the smallest regions."""
    first_stride: float = 0.2
    """How far a region's first target lies under its bound, in standard deviations of scores."""
    work_growth: float = 5.0
    """Each target is set to take this many times the work of the last."""
    last_stride: float = 1.5
    least_bound_gain: float = 0.5
    """Propagation goes on while a round lowers the bound by this part of its lead on the target."""
    bounding_failure_growth: float = 1.02
    letter_discount: float = 2.0
    """How fast a letter ceases to count, in choosing a cell, as it uses up the bound's lead."""
    work_in_reach: float = 1e9
    """A proof that should take less than this has the most of the time."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Parameters(
    DepthFirstSettings, RestartSettings, BeliefSettings, BeamSettings,
    PortfolioSettings, ScoringBeamSettings, ProofSettings, BoundSettings,
):  # fmt: skip
    """The settings of every component, under their own names."""


DEFAULTS = Parameters()


def parameters_of(run: Run) -> Parameters:
    return replace(DEFAULTS, **run.parameters) if run.parameters else DEFAULTS
