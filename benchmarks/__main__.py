"""Print a Markdown table of every race whose name holds all the given words."""

import logging
import platform
import sys
import warnings
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from typing import Any

import matplotlib.pyplot as plt
import numpy as np

import interp_lib as il
from benchmarks import limits
from benchmarks.measure import peak_megabytes, seconds
from benchmarks.peers import Peer
from benchmarks.races import RACES, Race
from benchmarks.workloads import workload
from interp_lib.engines.threads import n_cores

COLUMNS = "work model rows engine seconds plot MB peer seconds speed-up MB gap".split()  # noqa: SIM905
PACKAGES = ("numba", "scikit-learn", "lightgbm", "catboost")
# XGBoost, CatBoost's own curves and woodelf-explainer add up in float32.
LARGEST_GAP = 1e-4


def draw(result: Any) -> None:
    np.ravel(result.plot())[0].figure.canvas.draw()
    plt.close("all")


def compile_kernels() -> None:
    """Races are timed in a warm process."""
    for name in ("one tree", "forest"):
        work = workload(name, 100)
        il.main_effects(work.model, work.X, engine="trees")
        il.permutation_importance(work.model, work.X, work.y, engine="trees")


def against(peer: Peer, ours: float) -> list[str]:
    def run() -> Any:
        answer = peer.run()
        plt.close("all")
        return answer

    theirs, answer = seconds(run)
    gap = "-"
    if peer.expected is not None:
        largest = np.abs(np.asarray(answer) - np.asarray(peer.expected())).max()
        gap = f"{largest:.0e}" + ("" if largest <= LARGEST_GAP else " DIFFERS")
    memory = f"{peak_megabytes(run):.0f}" if theirs < 2 else "-"
    total, mark = theirs * peer.scale, "*" * (peer.scale > 1)
    return [peer.name, f"{total:.3g}{mark}", f"{total / ours:,.1f}", memory, gap]


def lines_of(race: Race) -> Iterator[list[str]]:
    work = workload(race.workload, race.n_rows)
    call = partial(race.call, work)
    call()
    ours, result = seconds(call)
    drawing = seconds(partial(draw, result))[0]
    ours += drawing * race.plotted
    start = [race.work + " with plot" * race.plotted, race.workload, f"{len(work.X):,}"]
    start += [getattr(result, "engine", None) or "-", f"{ours:.3g}", f"{drawing:.2g}"]
    start.append(f"{peak_megabytes(call):.0f}")
    for make_peer in race.peers:
        yield start + against(make_peer(work, result), ours)
    if not race.peers:
        yield start + ["-"] * 5


def main(words: list[str]) -> int:
    warnings.simplefilter("ignore")  # the peers' own
    logging.disable(logging.INFO)
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    print(
        f"{n_cores()} cores, {platform.machine()}, Python {platform.python_version()}, {versions}"
    )
    print("* scaled up from a part of the work. gap: the largest difference from our answer.\n")
    print("| " + " | ".join(COLUMNS) + " |\n" + "|---" * len(COLUMNS) + "|")
    compile_kernels()
    differences = 0
    for race in RACES:
        if all(word in f"{race.work} {race.workload}" for word in words):
            for line in lines_of(race):
                print("| " + " | ".join(line) + " |", flush=True)
                differences += line[-1].endswith("DIFFERS")
    for part in (limits.start_up, limits.growth, limits.interactions):
        if all(word in f"limits {part.__name__}" for word in words):
            for text in part():
                print(f"\n{text}", flush=True)
    return differences


if __name__ == "__main__":
    sys.exit(f"{count} answers differ." if (count := main(sys.argv[1:])) else 0)
