"""Races tp_attention against PyTorch's CPU attention, by the method of tileproof-bench."""

import ctypes
import importlib
import statistics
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
            start, wall_start = time.thread_time(), time.perf_counter()
            run()
            by_wall, by_thread = time.perf_counter() - wall_start, time.thread_time() - start
            best[index] = min(best[index], by_wall if by_thread < 1e-3 else by_thread)
    return best


def race(library: ctypes.CDLL, sizes: tuple[int, int, int, int, int], causal: bool) -> float:
    heads, key_heads, queries, keys, head = sizes
    query, out = (torch.rand(1, heads, queries, head) * 2 - 1 for _ in range(2))
    key, value = (torch.rand(1, key_heads, keys, head) * 2 - 1 for _ in range(2))
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (query, key, value, out)]
    arguments = (*pointers, (ctypes.c_int64 * 5)(*sizes), ctypes.c_bool(causal))

    def ours() -> object:
        return library.tp_bench_attention(*arguments)

    def theirs() -> object:
        return torch.nn.functional.scaled_dot_product_attention(
            query, key, value, is_causal=causal, enable_gqa=heads != key_heads
        )

    if ours() != 0 or not torch.allclose(out, theirs(), atol=1e-5):
        sys.exit("against_torch: the results differ")
    our_time, their_time = best_times([ours, theirs], 1.5)
    work = (2e-9 if causal else 4e-9) * heads * queries * keys * head
    shape = f"{heads}/{key_heads} {queries}x{keys}x{head}{' causal' if causal else ''}"
    print(
        f"attention-torch {shape:26} {work / our_time:7.1f} Gop/s   "
        f"{their_time / our_time:5.2f} x PyTorch {torch.__version__} ({work / their_time:.1f})"
    )
    return their_time / our_time


def main() -> None:
    torch.set_num_threads(1)
    torch.manual_seed(1)
    library = ctypes.CDLL(sys.argv[1])
    decoding = [(32, 8, 1, 4096, 128), (9, 3, 1, 2048, 64), (12, 12, 1, 2048, 64)]
    prompts = [(1, 1, 1024, 1024, 64), (1, 1, 4096, 4096, 128)]
    ratios = [
        race(library, sizes, False) for sizes in [*decoding, (12, 12, 197, 197, 64), *prompts]
    ]
    ratios += [race(library, sizes, True) for sizes in prompts]
    mean = statistics.geometric_mean(ratios)
    print(f"attention-torch geometric mean {mean:.2f}, lowest {min(ratios):.2f}")


if __name__ == "__main__":
    main()
