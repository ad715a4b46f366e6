"""What is worked out once for a table, whichever slots use it."""

import cython
from cython.cimports.crossword_cp.native.fill.kernels import bit, blocks_for, first_mask
from cython.cimports.libc.math import expf, logf
from cython.cimports.libc.stdint import int64_t, uint8_t, uint64_t


def build_masks(
    symbols: bytes, size: int64_t, width: cython.int, alphabet: cython.int
) -> bytearray:
    """Build a bitset of rows for each column and symbol. Rows lie `width + 1` bytes apart."""
    row: int64_t
    column: cython.int
    blocks: int64_t = blocks_for(size)
    buffer = bytearray(8 * blocks * width * alphabet + 64)
    masks: cython.pointer[uint64_t] = first_mask(cython.cast(cython.p_char, buffer))
    cells = cython.cast(cython.pointer[uint8_t], cython.cast(cython.p_char, symbols))
    for row in range(size):
        for column in range(width):
            mask: int64_t = column * alphabet + cells[row * (width + 1) + column]
            masks[mask * blocks + (row >> 6)] |= bit(row & 63)
    return buffer


def weigh_rows(
    symbols: bytes, width: cython.int, scores: object, score_weight: cython.double
) -> bytearray:
    """Weigh each row by its score, and by how common its symbols are, for those cross easily."""
    row: int64_t
    column: cython.int
    symbol: cython.int
    score = cython.declare(cython.double[::1], scores)
    size: int64_t = len(score)
    buffer = bytearray(4 * size)
    weights = cython.cast(cython.p_float, cython.cast(cython.p_char, buffer))
    cells = cython.cast(cython.pointer[uint8_t], cython.cast(cython.p_char, symbols))
    counts = cython.declare(int64_t[64])
    ease = cython.declare(cython.float[64])
    for symbol in range(64):
        counts[symbol] = 1
    for row in range(size):
        for column in range(width):
            counts[cells[row * (width + 1) + column]] += 1
    entropy: cython.float = 0
    for symbol in range(64):
        share: cython.float = counts[symbol] / (size * width + 64.0)
        ease[symbol] = logf(share)
        entropy -= share * ease[symbol]
    for row in range(size):
        power: cython.float = entropy * width + score_weight * (score[row] - score[0])
        for column in range(width):
            power += ease[cells[row * (width + 1) + column]]
        weights[row] = expf(min(max(power, -60), 60))
    return buffer


def weigh_rows_by_score(scores: object, score_weight: cython.double) -> bytearray:
    """Weigh each row by its score alone."""
    row: int64_t
    score = cython.declare(cython.double[::1], scores)
    buffer = bytearray(4 * len(score))
    weights = cython.cast(cython.p_float, cython.cast(cython.p_char, buffer))
    for row in range(len(score)):
        weights[row] = expf(max(score_weight * (score[row] - score[0]), -60))
    return buffer
