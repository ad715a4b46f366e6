"""Run a count that goes row by row, and needs only the last row's layer of states to go on.

Such a count outgrows memory before time. So a cluster divides each layer among its workers, where
it would divide a search into cubes, and a checkpoint is a copy of the last finished layer.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from struct import Struct
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from crossword_cp.errors import Message, Parameter
from crossword_cp.solvers.memory import TooLarge, memory_budget
from crossword_cp.solvers.run import REPORT_INTERVAL, Run

if TYPE_CHECKING:
    from crossword_cp.parallel.cluster import Cluster
    from crossword_cp.parallel.snapshot import Snapshot

Layer = dict[int, list[bytes]]
"""Packets of states, under the key that a step takes them by."""

SHARES_PER_JOB, MOST_SHARES = 10, 128
"""A worker holds the share in hand about three times over, but Dask tracks each pair of shares."""
_KEYS_TO_JUDGE_BY = 100
_KEY_AND_SIZE = Struct("<II")


class Share(NamedTuple):
    """One of several equal parts of a layer's keys."""

    number: int = 0
    out_of: int = 1

    def has(self, key: int) -> bool:
        return key % self.out_of == self.number


class MemoryWatch:
    """Follows the bytes in the layers, and stops a count as soon as it plainly will not fit."""

    def __init__(self, held: int = 0, keeps_all: bool = False) -> None:
        self._budget, self._keeps_all = memory_budget(), keeps_all
        self._held, self._written, self._row = held, 0, ""

    def begin(self, number: int, steps: int) -> str:
        """Start on a row, and give a note of progress."""
        self._written, self._row = 0, f"row {number + 1} of {steps}"
        return f"counting {self._row}, {self._held / 2**20:,.0f} MB of states"

    def record(self, read: int, written: int, keys_done: int, keys: int) -> None:
        self._written += written
        self._held = max(0, self._held + written - (0 if self._keeps_all else read))
        expected = self._written * keys // keys_done if keys_done >= _KEYS_TO_JUDGE_BY else 0
        # A forecast is rough, so it must be well past the budget to stop a count.
        if self._held > self._budget or expected > 2 * self._budget:
            needed, budget = max(expected, self._held) / 2**20, self._budget / 2**20
            cause = f"at {self._row}, the diagram needs about {needed:,.0f} MB or more"
            limit = f", and the budget (CROSSWORD_CP_MEMORY) is {budget:,.0f} MB"
            remedy = Message("; ", Parameter("cluster"), " divides a count among machines")
            raise TooLarge(Message(cause, limit, "" if self._keeps_all else remedy))


class Layered(Protocol):
    """A count in steps, each of which makes the next layer from the last. It is pickled."""

    steps: int

    def identity(self) -> Iterable[object]:
        """Give plain values that fix the counts and the meaning of packets, for checkpoints."""

    def step(
        self, number: int, layer: Layer, share: Share, memory: MemoryWatch, run: Run
    ) -> tuple[Layer, Counter[int]]:
        """Use up a share of a layer. Give what it adds to the next layer, and to the tally."""


def count_in_layers(count: Layered, run: Run) -> dict[int, int]:
    snapshot, first, tally = None, 0, Counter[int]()
    if run.checkpoint:
        from crossword_cp.parallel.snapshot import Snapshot

        snapshot = Snapshot(run.checkpoint, count.identity())
        first, tally = snapshot.rows, snapshot.tally
    if first < count.steps and run.cluster:
        from crossword_cp.parallel.cluster import Cluster

        with closing(Cluster(count, run)) as cluster:
            _finish(_OnCluster(cluster, count.steps, run), count.steps, tally, snapshot)
    elif first < count.steps:
        _finish(_Here(count, run), count.steps, tally, snapshot)
    run.progress.note, run.progress.share = "", None
    return dict(tally)


def _finish(
    layer: "_Here | _OnCluster", steps: int, tally: Counter[int], snapshot: "Snapshot | None"
) -> None:
    if snapshot:
        layer.load(snapshot.chunks())
    for number in range(snapshot.rows if snapshot else 0, steps):
        tally.update(layer.step(number))
        if snapshot:
            snapshot.save(number + 1, tally, layer.chunks())


class _Here:
    """A layer in this process."""

    def __init__(self, count: Layered, run: Run) -> None:
        self._count, self._run = count, run
        self._layer: Layer = {}
        self._memory = MemoryWatch()

    def load(self, chunks: Iterable[bytes]) -> None:
        self._layer = _unpacked(chunks)
        self._memory = MemoryWatch(_size(self._layer))

    def step(self, number: int) -> Counter[int]:
        self._run.tick(self._memory.begin(number, self._count.steps))
        self._layer, tally = self._count.step(number, self._layer, Share(), self._memory, self._run)
        return tally

    def chunks(self) -> Iterator[bytes]:
        keys = list(self._layer)
        for start in range(min(MOST_SHARES, len(keys))):
            yield _packed(self._layer, keys[start::MOST_SHARES])


class _OnCluster:
    """A layer whose chunks stay on the workers. Each share has one from every share above.

    Dask remembers how each chunk was made, and makes those of a dead worker again.
    """

    def __init__(self, cluster: "Cluster", steps: int, run: Run) -> None:
        self._cluster, self._steps, self._run = cluster, steps, run
        self._await_a_worker()
        shares = min(SHARES_PER_JOB * max(cluster.width, run.jobs), MOST_SHARES)
        self._chunks: list[list[Any]] = [[] for _ in range(shares)]

    def load(self, chunks: Iterable[bytes]) -> None:
        shares = len(self._chunks)
        for chunk in chunks:
            self._await_a_worker()
            self._submit(_divide, shares, inputs=[self._cluster.store(chunk)])
        self._await_all()

    def step(self, number: int) -> Counter[int]:
        above, results = self._chunks, []
        self._chunks = [[] for _ in above]
        self._run.tick(f"counting row {number + 1} of {self._steps}")
        for share in range(len(above)):
            self._run.progress.share = (number + share / len(above)) / self._steps
            # A worker fetches the inputs of all its tasks at once, so it gets one at a time.
            results += self._await_a_worker()
            self._submit(_step, number, Share(share, len(above)), inputs=above[share])
            above[share] = []
        return sum(results + self._await_all(), Counter[int]())

    def chunks(self) -> Iterator[bytes]:
        for chunks in self._chunks:
            for chunk in chunks:
                self._cluster.fetch(chunk)
            yield b"".join(self._await_all())

    def _submit(self, function: Any, *arguments: object, inputs: list[Any]) -> None:
        kept = self._cluster.submit_keeping(len(self._chunks), function, *arguments, inputs=inputs)
        for chunks, chunk in zip(self._chunks, kept, strict=True):
            chunks.append(chunk)

    def _await_a_worker(self) -> list[Any]:
        results = []
        while self._cluster.busy >= self._cluster.width:
            results += self._cluster.results(REPORT_INTERVAL)
            self._run.tick()
        return results

    def _await_all(self) -> list[Any]:
        results = []
        while self._cluster.busy:
            results += self._cluster.results(REPORT_INTERVAL)
            self._run.tick()
        return results


def _step(count: Layered, number: int, share: Share, chunks: list[bytes], run: Run) -> list[Any]:
    layer = _unpacked(chunks)
    memory = MemoryWatch(_size(layer))
    memory.begin(number, count.steps)
    below, tally = count.step(number, layer, share, memory, run)
    return [tally, *_divided(below, share.out_of)]


def _divide(count: Layered, shares: int, chunks: list[bytes], run: Run) -> list[Any]:
    return [None, *_divided(_unpacked(chunks), shares)]


def _divided(layer: Layer, shares: int) -> Iterator[bytes]:
    """Pack each share of a layer, and free its packets."""
    for number in range(shares):
        keys = list(filter(Share(number, shares).has, layer))
        yield _packed({key: layer.pop(key) for key in keys}, keys)


def _packed(layer: Layer, keys: Iterable[int]) -> bytes:
    """Make a chunk: each packet of these keys, after its key and its size."""
    pieces: list[bytes] = []
    for key in keys:
        for packet in layer[key]:
            pieces += _KEY_AND_SIZE.pack(key, len(packet)), packet
    return b"".join(pieces)


def _unpacked(chunks: Iterable[bytes]) -> Layer:
    layer: Layer = defaultdict(list)
    for chunk in chunks:
        end = 0
        while end < len(chunk):
            key, size = _KEY_AND_SIZE.unpack_from(chunk, end)
            end += _KEY_AND_SIZE.size + size
            layer[key].append(chunk[end - size : end])
    return layer


def _size(layer: Layer) -> int:
    return sum(len(packet) for packets in layer.values() for packet in packets)
