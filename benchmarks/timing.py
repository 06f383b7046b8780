"""The clock, and the rows of the table."""

import os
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


def print_row(work: str, peer: str, ours: float, theirs: float) -> None:
    print(
        f"| {work} | {peer} | {theirs / ours:.1f}× as fast, in {ours * 1e3:,.0f} ms |", flush=True
    )
