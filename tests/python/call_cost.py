"""Prints what a call of a Python kernel costs besides the kernel: two operands in and one out."""

import time
from typing import Any

import numpy as np
from tileproof.testing import assert_matmul

inside = 0.0
calls = 0


def timed(a: Any, b: Any) -> Any:
    global inside, calls
    start = time.thread_time()
    with np.errstate(all="ignore"):
        c = a @ b
    inside += time.thread_time() - start
    calls += 1
    return c


begin = time.thread_time()
assert_matmul(timed, m=2, n=2, k=2, effort=1)
outside = time.thread_time() - begin - inside
print(f"{1e6 * outside / calls:.0f} microseconds a call, the oracle's own work included")
