"""From the model's local effects to the accumulated, centred effect of one or two features."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

import numpy as np

from interp_lib.effects.ale_steps import Steps
from interp_lib.engines.base import Engine
from interp_lib.inputs.grid import NOWHERE


@dataclass(frozen=True)
class LocalEffects:
    """An entry for each step that a row takes; for two features, for each pair of steps."""

    rows: np.ndarray
    cells: np.ndarray  # flat positions in the crossing of the features' steps
    changes: np.ndarray  # entries x outputs


def local_effects(engine: Engine, features: Sequence[Steps]) -> list[LocalEffects]:
    """The change in each row's output over its step; for two features, the second difference."""
    found = []
    for taken in product(*(steps.taken for steps in features)):
        rows = np.flatnonzero(np.min(taken, axis=0) != NOWHERE)
        outputs = []
        for corner in product((0, 1), repeat=len(features)):
            replaced = {
                steps.axis.name: steps.axis.values.take(steps.ends[end][step])
                for steps, step, end in zip(features, taken, corner, strict=True)
            }
            outputs.append(engine.outputs(replaced)[rows])
        while len(outputs) > 1:
            outputs = [high - low for low, high in zip(outputs[::2], outputs[1::2], strict=True)]
        cells = np.ravel_multi_index([step[rows] for step in taken], [len(s) for s in features])
        found.append(LocalEffects(rows, cells, outputs[0]))
    return found


def accumulated(
    effects: Sequence[LocalEffects], features: Sequence[Steps], weights: np.ndarray
) -> np.ndarray:
    """The effect at each point, with a weighted mean of zero over the rows."""
    shape = tuple(len(steps) for steps in features)
    sums = sum(_sums(e.cells, e.changes * weights[e.rows, None], shape) for e in effects)
    mass = sum(_sums(e.cells, weights[e.rows, None], shape) for e in effects)
    changes = sums / np.where(mass > 0, mass, 1)
    if len(features) == 1:
        totals = features[0].accumulate(changes)
    else:
        first, second = features
        changes = _filled(changes, np.asarray(mass) > 0, np.outer(first.widths, second.widths))
        totals = second.accumulate(first.accumulate(changes).swapaxes(0, 1)).swapaxes(0, 1)
        totals = (
            totals
            - _main_effect(totals, first, second, weights)[:, None]
            - _main_effect(totals.swapaxes(0, 1), second, first, weights)
        )
    return totals - _mean_at_rows(totals, features, weights)


def _sums(cells: np.ndarray, numbers: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    columns = [np.bincount(cells, column, prod(shape)) for column in numbers.T]
    return np.stack(columns, axis=-1).reshape(*shape, -1)


def _filled(changes: np.ndarray, known: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """Give empty cells the mean of their neighbours, working outwards from the data.

    A cell that is smaller than its neighbours gets its part of that mean, so that the wide cells
    of a long tail do not spill into the others.
    """

    def beside(numbers: np.ndarray) -> np.ndarray:
        padded = np.pad(numbers * known, ((1, 1), (1, 1), (0, 0)))
        return padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]

    areas = areas[..., None]
    while known.any() and not known.all():
        count = beside(np.ones(known.shape))
        parts = np.maximum(np.maximum(count, 1), beside(areas) / areas)
        changes = np.where(known, changes, beside(changes) / parts)
        known = known | (count > 0)
    return changes


def _main_effect(totals: np.ndarray, steps: Steps, other: Steps, weights: np.ndarray) -> np.ndarray:
    """The first-order ALE of a surface along its first axis."""
    mass = np.zeros((len(steps), len(other) + 1))
    for step, (point, part) in product(steps.taken, other.neighbours()):
        rows = step != NOWHERE
        np.add.at(mass, (step[rows], point[rows]), (weights * part)[rows])
    start, stop = steps.ends
    sums = np.einsum("sp,spk->sk", mass, totals[stop] - totals[start])
    total = mass.sum(axis=1, keepdims=True)
    return steps.accumulate(sums / np.where(total > 0, total, 1))


def _mean_at_rows(totals: np.ndarray, features: Sequence[Steps], weights: np.ndarray) -> np.ndarray:
    mass = np.zeros(totals.shape[:-1])
    for corner in product(*(steps.neighbours() for steps in features)):
        points, parts = zip(*corner, strict=True)
        np.add.at(mass, points, weights * prod(parts))
    return np.tensordot(mass, totals, axes=mass.ndim) / (mass.sum() or 1)
