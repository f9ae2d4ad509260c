"""Timing shared by the peer baselines."""

import time
from collections.abc import Callable
from typing import Any

# An array of NumPy, SciPy, PyTorch or JAX: the peers share their code among these.
Tensor = Any


def best_seconds(call: Callable[[], object], units: int = 1, budget: float = 1.5) -> float:
    """Seconds per unit of the fastest call, after a warm-up call that absorbs compilation."""
    call()
    times: list[float] = []
    deadline = time.perf_counter() + budget
    while len(times) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times) / units
