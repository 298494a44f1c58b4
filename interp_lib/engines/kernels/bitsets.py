"""Sets of rows, or of grid points, as bits: 64 to a word, one set to a row of a 2D array."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from interp_lib.engines.kernels.nodes import Nodes
from interp_lib.engines.threads import Kernel, inlined
from interp_lib.trees.ensemble import NUMERIC

ONE = np.uint64(1)
NONE = np.uint64(0)
ALL = ~NONE
MOST_READY_SETS = 512


class Ranked(NamedTuple):
    """A matrix, arranged so that the set that goes left at any split is quick to make.

    That set is the lowest few values of a column. `lowest` holds it ready for every `2**shift`
    ranks, and the ranks in between are added one by one.
    """

    rising: np.ndarray  # (columns, items), with NaN last
    order: np.ndarray  # the item at each rank
    n_present: np.ndarray  # (columns)
    marks: np.ndarray  # (columns, sets): the greatest value in each ready set after the empty one
    lowest: np.ndarray  # (columns, sets, words); the last set is the missing items
    shift: int


def ranked(matrix: np.ndarray, n_splits: int) -> Ranked:
    n_columns, n_items = matrix.shape
    # More ready sets take longer to make, and leave less to do at each split.
    n_sets = min(MOST_READY_SETS, 16 + int(12 * (n_splits / n_columns) ** 0.5))
    order = np.argsort(matrix, axis=1)
    shift = (n_items // n_sets).bit_length()
    rising = np.take_along_axis(matrix, order, axis=1)
    result = Ranked(
        rising,
        order.astype(np.uint32),
        n_items - np.isnan(matrix).sum(axis=1),
        rising[:, 2**shift - 1 :: 2**shift].copy(),
        np.zeros((n_columns, (n_items >> shift) + 2, n_words(n_items)), np.uint64),
        shift,
    )
    _fill_lowest(result)
    return result


def n_words(n_items: int) -> int:
    return -(-n_items // 64)


def first_items(count: int, n_items: int) -> np.ndarray:
    """The set of the first `count` of `n_items`."""
    bits = np.arange(64 * n_words(n_items)) < count
    return np.packbits(bits, bitorder="little").view("<u8")


def _population_count(_context: Any, word: Any) -> Any:
    return word(word), lambda _context, builder, _signature, args: builder.ctpop(args[0])


count_bits: Any = intrinsic(_population_count)


@inlined
def lowest_bit(word: np.uint64) -> int:
    return int(np.int64(count_bits(~word & (word - ONE))))


@inlined
def _bit(item: np.uint32) -> np.uint64:
    return ONE << np.uint64(item & 63)


@Kernel
def _fill_lowest(items: Ranked) -> None:
    lowest = items.lowest
    n_columns, n_sets, words = lowest.shape
    for column in range(n_columns):
        for rank in range(items.order.shape[1]):
            item = items.order[column, rank]
            first_set = (rank >> items.shift) + 1
            if rank >= items.n_present[column]:
                lowest[column, n_sets - 1, item >> 6] |= _bit(item)
            elif first_set < n_sets - 1:
                lowest[column, first_set, item >> 6] |= _bit(item)
        for which in range(1, n_sets - 1):
            for word in range(words):
                lowest[column, which, word] |= lowest[column, which - 1, word]


@inlined
def _toggle_up_to(items: Ranked, column: int, limit: float, sets: np.ndarray, target: int) -> None:
    # Counting is a vector operation, and beats a binary search with its unpredictable branches.
    ready = 0
    for mark in range(items.marks.shape[1]):
        ready += items.marks[column, mark] <= limit
    for word in range(sets.shape[1]):
        sets[target, word] ^= items.lowest[column, ready, word]
    for rank in range(np.uint64(ready << items.shift), np.uint64(items.order.shape[1])):
        if not items.rising[column, rank] <= limit:
            break
        item = items.order[column, rank]
        sets[target, np.uint64(item >> 6)] ^= _bit(item)


@inlined
def store_left_set(nodes: Nodes, node: int, items: Ranked, sets: np.ndarray, target: int) -> None:
    """Write the items that go left at `node` to `sets[target]`."""
    column, start = nodes.feature[node], nodes.category_start[node]
    missing = (items.lowest.shape[1] - 1) * nodes.missing_left[node]
    for word in range(sets.shape[1]):
        sets[target, word] = items.lowest[column, missing, word]
    if start == NUMERIC:
        _toggle_up_to(items, column, nodes.threshold[node], sets, target)
    elif items.n_present[column] > 0:
        # Each run of codes that go left is the difference of two sets of lowest values.
        last = int(items.rising[column, items.n_present[column] - 1])
        for code in range(last + 1):
            next_goes_left = code < last and nodes.category_left[start + code + 1]
            if nodes.category_left[start + code] != next_goes_left:
                _toggle_up_to(items, column, float(code), sets, target)


@inlined
def store_members(sets: np.ndarray, source: int, members: np.ndarray, spare: np.ndarray) -> int:
    """List the items of `sets[source]` in `members`, and count them. `spare` is (2, words).

    Each round takes one bit from every word that has any left, so no branch depends on a word.
    """
    count, n_left = NONE, NONE
    for word in range(sets.shape[1]):
        spare[0, n_left], spare[1, n_left] = sets[source, word], 64 * word
        n_left += np.uint64(sets[source, word] != NONE)
    while n_left:
        n_before, n_left = n_left, NONE
        for which in range(n_before):
            bits, first_item = spare[0, which], spare[1, which]
            members[count] = first_item + np.uint64(lowest_bit(bits))
            count += ONE
            bits &= bits - ONE
            spare[0, n_left], spare[1, n_left] = bits, first_item
            n_left += np.uint64(bits != NONE)
    return int(np.int64(count))
