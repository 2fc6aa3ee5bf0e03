"""Times one job in icepool, d20 or matplotlib, for the dice benchmark beside this file.

The argument names the job. The output is its median time in seconds and the mean of the roll, by
which the caller checks that both sides did the same work. The arguments `questions` and `loops` list
those jobs.
"""

import functools
import gc
import io
import statistics
import sys
import time
from fractions import Fraction

import d20
import icepool
from icepool import d
from icepool.evaluator.multiset_evaluator_base import MultisetEvaluatorBase
from loops import LOOPS
from matplotlib.figure import Figure
from questions import QUESTIONS

ROLLER = d20.Roller()


def roll():
    return ROLLER.roll("4d6kh3")


def reply():
    """The text and the strip graph of a roll, at oddtome's size and PNG compression."""
    result, die = roll(), d(6).highest(4, 3)
    text = f"{result}\n{result.total} or more: {float(die.probability('>=', result.total)):.1%}"
    figure = Figure(figsize=(8, 1.24), dpi=100)
    axes = figure.add_axes((0.03, 0.3, 0.94, 0.6))
    colors = ["gold" if total == result.total else "skyblue" for total in die.outcomes()]
    axes.bar(die.outcomes(), [float(chance) for chance in die.probabilities()], color=colors)
    axes.set_yticks([])
    figure.savefig(io.BytesIO(), format="png", pil_kwargs={"compress_level": 1})
    return text


JOBS = {
    "4d6kh3": lambda: d(6).highest(4, 3),
    "10d10kh5": lambda: d(10).highest(10, 5),
    "20d20kh10": lambda: d(20).highest(20, 10),
    "50d10kh10": lambda: d(10).highest(50, 10),
    "100d6": lambda: 100 @ d(6),
    # Sixteen explosions a die leave a tail under 1e-12, which oddtome promises.
    "8d6!": lambda: 8 @ d(6).explode(depth=16),
    "100d100": lambda: 100 @ d(100),
    "roll": roll,
    "reply": reply,
    **QUESTIONS,
    **LOOPS,
}
LISTS = {"questions": QUESTIONS, "loops": LOOPS}


def icepool_caches():
    """Functions that each empty one of the caches that icepool keeps between calls."""
    clearers = [icepool.math.comb_row_cache.clear]
    for thing in gc.get_objects():
        if isinstance(thing, functools._lru_cache_wrapper):
            if thing.__module__.startswith("icepool"):
                clearers.append(thing.cache_clear)
        elif isinstance(thing, MultisetEvaluatorBase) and hasattr(thing, "_cache"):
            clearers.append(thing._cache.clear)
    return clearers


def mean(result):
    """A sweep's means are added up, and a test's is its chance."""
    if isinstance(result, list):
        return sum(map(mean, result))
    if isinstance(result, icepool.Die):
        return float(result.mean())
    return float(result if isinstance(result, Fraction) else "nan")


def measure(job):
    """The median of up to a second of calls, after one that warms everything but the caches."""
    start = time.perf_counter()
    result = job()
    first = time.perf_counter() - start
    clearers = [ROLLER._parse_cache.clear] + ([] if job is roll else icepool_caches())
    times = []
    # A job of several seconds has nothing to gain from a warm start.
    while first < 5 and (len(times) < 5 or sum(times) < 1):
        for clear in clearers:
            clear()
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return statistics.median(times or [first]), mean(result)


print(*(LISTS.get(sys.argv[1]) or measure(JOBS[sys.argv[1]])), sep="\n")
