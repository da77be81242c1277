"""Times the odds, and measures their memory: `python -m tools.benchmark.odds`.

Each case runs in a new process, so none gains from another's tables. Times are processor
time, and leave out starting Python and loading NumPy.
"""

import multiprocessing
import resource
import statistics
import time
from dataclasses import replace

from pi_table.game import rules
from pi_table.game.state import State
from pi_table.odds import (
    simulation,  # noqa: F401  (loaded before the clock starts)
)
from pi_table.odds.chances import QUICK, THOROUGH, Odds, Precision, odds
from pi_table.odds.live import LiveOdds

COMMAND = [
    (3,) * 5,
    (4,) * 4,
    (5,) * 3,
    (10,) * 2,
    (3,) * 6,
    (3,) * 12,
    (3,) * 64,
    (20,) * 64,
    (640,) * 2,
    (426,) * 3,
    (160,) * 8,
]
LIVE = [
    (10,) * 2,
    (10,) * 3,
    (3,) * 4,
    (3,) * 5,
    (3,) * 8,
    (1, 0, 0, 6, 0, 0, 2, 0),
    (1, 0, 0, 3, 0, 0, 2, 0),
    (3,) * 12,
    (10,) * 12,
    (3,) * 64,
]


def position(chips: tuple[int, ...]) -> State:
    setup = rules.new_setup(f"Seat {seat}" for seat in range(len(chips)))
    return replace(rules.start(setup), chips=chips)


def measure(chips: tuple[int, ...], effort: Precision) -> tuple[Odds, float, float]:
    began = time.process_time()
    found = odds(position(chips), effort)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return found, time.process_time() - began, megabytes


def frame_costs() -> list[float]:
    """The wall time of each call that a frame would make while the odds are on their way."""
    live, costs = LiveOdds(), []
    for chips in LIVE:
        state, found = position(chips), None
        while found is None:
            began = time.perf_counter()
            found = live.get(state)
            costs.append(time.perf_counter() - began)
            time.sleep(0.002)
    live.close()
    return costs


def main() -> None:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for title, cases, effort in ("pi-table odds", COMMAND, THOROUGH), ("Live", LIVE, QUICK):
            print(title)
            for chips in cases:
                found, seconds, megabytes = pool.apply(measure, (chips, effort))
                table = f"{len(chips)} players, {sum(chips)} chips in play"
                error = "exact" if found.exact else f"±{found.error * 100:.2f} points"
                print(f"  {table:32} {error:14} {seconds:6.3f} s {megabytes:4.0f} MB")
    costs = frame_costs()
    median, worst = statistics.median(costs) * 1000, max(costs) * 1000
    print(f"Asking from a frame: {median:.3f} ms at the median, {worst:.2f} ms at worst")


if __name__ == "__main__":
    main()
