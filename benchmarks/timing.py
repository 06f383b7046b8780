"""The clock, and the rows of the table."""

import os
import sys
import time
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def processor_time() -> float:
    """That of this process, and of the programs that it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def best_time(work: Callable[[], Result], runs: int = 3) -> tuple[float, Result]:
    times = []
    for _ in range(runs):
        started = processor_time()
        result = work()
        times.append(processor_time() - started)
    return min(times), result


def print_row(work: str, peer: str, target: float, ours: float, theirs: float) -> None:
    print(f"  {work}: ours {ours * 1e3:.1f} ms, peer {theirs * 1e3:.1f} ms", file=sys.stderr)
    verdict = "met" if theirs / ours >= target else "**missed**"
    print(f"| {work} | {peer} | {target:g}× | {theirs / ours:.1f}× | {verdict} |", flush=True)
