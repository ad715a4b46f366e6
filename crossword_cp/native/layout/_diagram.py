"""A layered decision diagram, grown from a rule's states, with exact path counts.

A node is a distinct state, held as a key of a few machine words only while its layer is grown.
After that a node is just its arcs, one for each branch: a place in the next layer, or -1.
"""

import cython
from cython.cimports.crossword_cp.native.layout._diagram import Layer
from cython.cimports.libc.stdint import int32_t, int64_t, uint64_t
from cython.cimports.libc.stdlib import calloc, free, realloc
from cython.cimports.libc.string import memcpy, memset

MOST_NODES_IN_A_LAYER = 2**30


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def add(
    total: cython.pointer[uint64_t], count: cython.pointer[uint64_t], limbs: cython.int
) -> cython.bint:
    """Add a count of several words to a total, lowest word first. Returns the carry."""
    limb: cython.int
    carry: uint64_t = 0
    for limb in range(limbs):
        added: uint64_t = count[limb] + carry
        total[limb] += added
        carry = added < carry or total[limb] < added
    return carry


class Rule:
    """What a diagram is grown from. The root's key is all zeros, and branch 0 is a block."""

    key_words: int
    depth: int
    branches: int

    def step(
        self, layer: cython.int, key: cython.pointer[uint64_t], branch: cython.int
    ) -> cython.bint:
        """Turn `key` into the state after that branch, or say that there is none."""
        return True

    def accepts(self, key: cython.pointer[cython.const[uint64_t]]) -> cython.bint:
        return True

    def measure(self, key: cython.pointer[cython.const[uint64_t]]) -> cython.int:
        """Give the value under which `Diagram.tally` files the paths that end in this state."""
        return 0


class Diagram:
    def __init__(self, rule: Rule, budget: int, only_counts: bool = False) -> None:
        """Growing past `budget` bytes raises `MemoryError`.

        A diagram that `only_counts` forgets each layer once the next has its counts of paths from
        the root. It needs far less memory, and can answer only `tally`.
        """
        self.rule, self.budget, self.only_counts = rule, budget, only_counts
        self.depth, self.words, self.branches = rule.depth, rule.key_words, rule.branches
        self.grown = self.nodes = self.expanded = self.next_room = self.bucket_count = 0
        self.next_keys = self.buckets = cython.NULL
        self.layers = cython.cast(
            cython.pointer[Layer], calloc(self.depth + 1, cython.sizeof(Layer))
        )
        self.trail = cython.cast(cython.pointer[int32_t], calloc(self.depth + 1, 4))
        self.keys = cython.cast(cython.pointer[uint64_t], calloc(self.words, 8))
        if not (self.layers and self.trail and self.keys):
            raise MemoryError
        self.path = bytearray(self.depth)
        self.layers[0].size = 1
        if only_counts:
            self.layers[0].paths = cython.cast(
                cython.pointer[uint64_t], self.resize(cython.NULL, 8)
            )
            self.layers[0].paths[0] = self.layers[0].limbs = 1
        self.open_layer()

    def __dealloc__(self) -> None:
        layer: cython.int
        if self.layers:
            for layer in range(self.depth + 1):
                free(self.layers[layer].arcs)
                free(self.layers[layer].paths)
        free(self.layers)
        free(self.trail)
        free(self.keys)
        free(self.next_keys)
        free(self.buckets)

    def resize(self, memory: cython.p_void, size: int64_t) -> cython.p_void:
        in_use: int64_t = 4 * self.branches * self.nodes + 4 * self.bucket_count
        in_use += 16 * self.words * self.next_room
        resized: cython.p_void = cython.NULL
        if in_use + size <= self.budget:
            resized = realloc(memory, size + 8)
        if not resized:
            raise MemoryError
        return resized

    def grow(self, nodes: int64_t) -> bool:
        """Expand about that many more nodes. Returns whether the last layer is reached."""
        while self.grown < self.depth and nodes > 0:
            stop: int64_t = min(self.layers[self.grown].size, self.expanded + nodes)
            self.make_room(
                self.layers[self.grown + 1].size + self.branches * (stop - self.expanded)
            )
            nodes -= stop - self.expanded
            with cython.nogil:
                self.expand(stop)
            if stop == self.layers[self.grown].size:
                free(self.keys)
                self.keys = cython.NULL
                if self.only_counts:
                    self.pass_counts_down()
                self.grown += 1
                self.keys, self.next_keys, self.next_room = self.next_keys, cython.NULL, 0
                self.open_layer()
        return self.grown == self.depth

    def open_layer(self) -> cython.int:
        layer: cython.pointer[Layer] = self.layers + self.grown
        size: int64_t = 4 * self.branches * layer.size
        layer.arcs = cython.cast(cython.pointer[int32_t], self.resize(cython.NULL, size))
        self.nodes += layer.size
        self.expanded = self.bucket_count = 0
        if self.grown < self.depth:
            self.make_room(layer.size)
        return 0

    def pass_counts_down(self) -> cython.int:
        """Add each node's count to its children's, and free the layer that has been expanded."""
        node: int64_t
        branch: cython.int
        layer: cython.pointer[Layer] = self.layers + self.grown
        below: cython.pointer[Layer] = layer + 1
        # A layer has at most 2**32 arcs, so counts with their top 33 bits clear cannot overflow.
        top: uint64_t = 0
        for node in range(layer.size):
            top |= layer.paths[(node + 1) * layer.limbs - 1]
        below.limbs = layer.limbs + (top >> 31 != 0)
        size: int64_t = 8 * below.limbs * below.size
        below.paths = cython.cast(cython.pointer[uint64_t], self.resize(cython.NULL, size))
        memset(below.paths, 0, size)
        for node in range(layer.size):
            for branch in range(self.branches):
                child: int64_t = layer.arcs[self.branches * node + branch]
                if child >= 0:
                    total: cython.pointer[uint64_t] = below.paths + child * below.limbs
                    if add(total, layer.paths + node * layer.limbs, layer.limbs):
                        total[layer.limbs] += 1
        free(layer.arcs)
        free(layer.paths)
        layer.arcs, layer.paths = cython.NULL, cython.NULL
        self.budget += (4 * self.branches + 8 * layer.limbs) * layer.size - size
        return 0

    def tally(self) -> dict[int, int]:
        """Count the accepted paths by the rule's measure. The diagram must be `only_counts`."""
        node: int64_t
        found: dict[int, int] = {}
        for node in range(self.layers[self.depth].size):
            if self.rule.accepts(self.keys + node * self.words):
                value = self.rule.measure(self.keys + node * self.words)
                found[value] = found.get(value, 0) + self.paths(self.depth, node)
        return found

    def make_room(self, wanted: int64_t) -> cython.int:
        """Let the next layer hold that many keys, with its hash table at most half full."""
        node: int64_t
        if wanted > MOST_NODES_IN_A_LAYER:
            raise MemoryError
        if wanted >= self.next_room:
            room: int64_t = wanted + wanted // 2 + 1
            self.next_keys = cython.cast(
                cython.pointer[uint64_t], self.resize(self.next_keys, 8 * self.words * room)
            )
            self.next_room = room
        if 2 * wanted >= self.bucket_count:
            count: int64_t = 16
            while count < 3 * wanted:
                count *= 2
            self.buckets = cython.cast(
                cython.pointer[int32_t], self.resize(self.buckets, 4 * count)
            )
            self.bucket_count = count
            memset(self.buckets, -1, 4 * count)
            for node in range(self.layers[self.grown + 1].size):
                self.buckets[self.bucket_of(self.next_keys + node * self.words)] = node
        return 0

    def bucket_of(self, key: cython.pointer[cython.const[uint64_t]]) -> int64_t:
        """Find the bucket that holds this key, or the empty one where it belongs."""
        word: cython.int
        mixed: uint64_t = 0
        for word in range(self.words):
            mixed = (mixed ^ key[word]) * cython.cast(uint64_t, 0x9E3779B97F4A7C15)
            mixed ^= mixed >> 32
        mixed *= cython.cast(uint64_t, 0x9E3779B97F4A7C15)
        bucket: int64_t = (mixed >> 31) & (self.bucket_count - 1)
        while self.buckets[bucket] >= 0:
            node: int64_t = self.buckets[bucket]
            difference: uint64_t = 0
            for word in range(self.words):
                difference |= key[word] ^ self.next_keys[node * self.words + word]
            if not difference:
                break
            bucket = (bucket + 1) & (self.bucket_count - 1)
        return bucket

    def expand(self, stop: int64_t) -> cython.void:
        node: int64_t
        branch: cython.int
        below: cython.pointer[Layer] = self.layers + self.grown + 1
        for node in range(self.expanded, stop):
            arcs: cython.pointer[int32_t] = self.layers[self.grown].arcs + self.branches * node
            for branch in range(self.branches):
                key: cython.pointer[uint64_t] = self.next_keys + below.size * self.words
                memcpy(key, self.keys + node * self.words, 8 * self.words)
                arcs[branch] = -1
                if self.rule.step(self.grown, key, branch):
                    bucket: int64_t = self.bucket_of(key)
                    if self.buckets[bucket] < 0:
                        self.buckets[bucket] = below.size
                        below.size += 1
                    arcs[branch] = self.buckets[bucket]
        self.expanded = stop

    def prune(self, index: cython.int) -> None:
        """Drop a layer's nodes that lead to no accepted end. Call it from the last layer up."""
        node: int64_t
        branch: cython.int
        layer: cython.pointer[Layer] = self.layers + index
        self.buckets = cython.cast(
            cython.pointer[int32_t], self.resize(self.buckets, 4 * layer.size)
        )
        kept: int64_t = 0
        for node in range(layer.size):
            is_alive: cython.bint = False
            if index == self.depth:
                is_alive = self.rule.accepts(self.keys + node * self.words)
            else:
                for branch in range(self.branches):
                    child: int32_t = layer.arcs[self.branches * node + branch]
                    layer.arcs[self.branches * kept + branch] = child
                    is_alive |= child >= 0
            self.buckets[node] = kept if is_alive else -1
            kept += is_alive
        self.nodes -= layer.size - kept
        layer.size = kept
        size: int64_t = 4 * self.branches * kept
        layer.arcs = cython.cast(cython.pointer[int32_t], self.resize(layer.arcs, size))
        if index > 0:
            above: cython.pointer[int32_t] = self.layers[index - 1].arcs
            for node in range(self.branches * self.layers[index - 1].size):
                if above[node] >= 0:
                    above[node] = self.buckets[above[node]]

    def count(self, index: cython.int) -> None:
        """Count the paths from each node of a pruned layer. Call it from the last layer up."""
        node: int64_t
        branch: cython.int
        layer: cython.pointer[Layer] = self.layers + index
        below: cython.pointer[Layer] = layer + 1
        layer.limbs = 1
        if index < self.depth:
            # With the top two bits of every count clear, a sum of four cannot overflow.
            top: uint64_t = 0
            for node in range(below.size):
                top |= below.paths[(node + 1) * below.limbs - 1]
            layer.limbs = below.limbs + (top >> 62 != 0)
        size: int64_t = 8 * layer.limbs * layer.size
        layer.paths = cython.cast(cython.pointer[uint64_t], self.resize(cython.NULL, size))
        self.budget -= size
        memset(layer.paths, 0, size)
        for node in range(layer.size):
            total: cython.pointer[uint64_t] = layer.paths + node * layer.limbs
            if index == self.depth:
                total[0] = 1
                continue
            for branch in range(self.branches):
                child: int64_t = layer.arcs[self.branches * node + branch]
                if child >= 0 and add(total, below.paths + child * below.limbs, below.limbs):
                    total[below.limbs] += 1

    def is_empty(self) -> bool:
        return self.layers[0].size == 0

    def arc(self, layer: cython.int, node: int64_t, branch: cython.int) -> int:
        return self.layers[layer].arcs[self.branches * node + branch]

    def paths(self, layer: cython.int, node: int64_t) -> int:
        limb: cython.int
        limbs: cython.int = self.layers[layer].limbs
        total: int = 0
        if 0 <= node < self.layers[layer].size:
            for limb in reversed(range(limbs)):
                total = total << 64 | self.layers[layer].paths[node * limbs + limb]
        return total

    def weight(self, layer: cython.int, node: int32_t) -> cython.double:
        limb: cython.int
        limbs: int64_t = self.layers[layer].limbs
        total: cython.double = 0
        if node >= 0:
            for limb in reversed(range(limbs)):
                total = (
                    total * 18446744073709551616.0 + self.layers[layer].paths[node * limbs + limb]
                )
        return total

    def spread(self, index: cython.int, shares: bytes) -> tuple[bytes, float, float]:
        """Pass each node's share of all paths to the next layer, and total them by colour."""
        node: int64_t
        branch: cython.int
        here: cython.p_double = cython.cast(cython.p_double, cython.cast(cython.p_char, shares))
        buffer = bytearray(8 * self.layers[index + 1].size)
        below: cython.p_double = cython.cast(cython.p_double, cython.cast(cython.p_char, buffer))
        taken = cython.declare(cython.double[2], [0, 0])
        for node in range(self.layers[index].size):
            each: cython.double = here[node] / self.weight(index, node)
            for branch in range(self.branches):
                child: int32_t = self.layers[index].arcs[self.branches * node + branch]
                if child >= 0:
                    share: cython.double = each * self.weight(index + 1, child)
                    below[child] += share
                    taken[min(branch, 1)] += share
        return bytes(buffer), taken[0], taken[1]

    def next_path(self, shared: cython.int) -> bytes | None:
        """Give the next path that leaves the last one within its first `shared` layers.

        With -1 it gives the first path. Higher branches are taken first.
        """
        path: cython.p_char = self.path
        layer: cython.int = max(shared - 1, 0)
        branch: cython.int = self.branches if shared < 0 else path[layer]
        if shared == 0:
            return None
        while layer < self.depth:
            branch -= 1
            if branch < 0:
                layer -= 1
                if layer < 0:
                    return None
                branch = path[layer]
                continue
            node: int64_t = self.trail[layer]
            child: int32_t = self.layers[layer].arcs[self.branches * node + branch]
            if child >= 0:
                path[layer] = branch
                layer += 1
                self.trail[layer] = child
                branch = self.branches
        return bytes(self.path)
