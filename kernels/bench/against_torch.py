"""Races tp_attention against PyTorch's CPU attention, by the method of tileproof-bench."""

import ctypes
import importlib
import sys
import time
from collections.abc import Callable

# Imported by name so that type checks pass where PyTorch is not installed.
torch = importlib.import_module("torch")


def best_times(contenders: list[Callable[[], object]], seconds: float) -> list[float]:
    best = [float("inf")] * len(contenders)
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        for index, run in enumerate(contenders):
            start = time.thread_time()
            run()
            best[index] = min(best[index], time.thread_time() - start)
    return best


def race(library: ctypes.CDLL, keys: int, head: int, causal: bool) -> None:
    query, key, value, out = (torch.rand(1, 1, keys, head) * 2 - 1 for _ in range(4))
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (query, key, value, out)]
    sizes = ctypes.c_int64(keys), ctypes.c_int64(head), ctypes.c_bool(causal)

    def ours() -> object:
        return library.tp_bench_attention(*pointers, *sizes)

    def theirs() -> object:
        return torch.nn.functional.scaled_dot_product_attention(query, key, value, is_causal=causal)

    if ours() != 0 or not torch.allclose(out, theirs(), atol=1e-5):
        sys.exit("against_torch: the results differ")
    our_time, their_time = best_times([ours, theirs], 2.0)
    work = (2e-9 if causal else 4e-9) * keys * keys * head
    shape = f"{keys}x{head}{' causal' if causal else ''}"
    print(
        f"attention-torch {shape:21} {work / our_time:7.1f} Gop/s   "
        f"{their_time / our_time:5.2f} x PyTorch {torch.__version__} ({work / their_time:.1f})"
    )


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(1)
    library = ctypes.CDLL(sys.argv[1])
    for causal in (False, True):
        race(library, 1024, 64, causal)
        race(library, 4096, 128, causal)


if __name__ == "__main__":
    main()
