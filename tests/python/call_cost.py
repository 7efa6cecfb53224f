"""Prints what a call costs from Python, less the kernel, beside the same sweep of a C kernel."""

import ctypes
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

from tileproof.native import Context, Kernel, library, new_record
from tileproof.testing import assert_matmul, contract_of

SIZES: dict[str, Any] = {"m": 2, "n": 2, "k": 2}
IN_C = """#include <tileproof/contract.h>
long calls;
tp_status kernel(const tp_kernel_call *call, void *user) {
  const float *a = call->a.data, *b = call->b.data;
  for (int i = 0; i < 4; i++)
    ((float *)call->c.data)[i] = (double)a[i & 2] * b[i & 1] + (double)a[i | 1] * b[i | 2];
  calls++;
  return TP_OK;
}"""


def from_c() -> float:
    root = Path(__file__).parents[2]
    includes = [f"-I{root / part / 'include'}" for part in ("oracle", "kernels")]
    with tempfile.TemporaryDirectory() as folder:
        command = ["cc", "-O2", "-shared", "-fPIC", *includes, "-xc", "-", "-o", f"{folder}/k.so"]
        subprocess.run(command, input=IN_C, text=True, check=True)
        built = ctypes.CDLL(f"{folder}/k.so")
    contract = new_record("contract", contract_of("matmul", "f32", SIZES | {"flags": []}, False))
    arguments = contract, ctypes.cast(built.kernel, Kernel), None, None
    begin = time.process_time()
    with closing(Context()) as context, context.made("sweep", "sweep_report", *arguments) as report:
        assert not library.tp_sweep_fault(report, 0)
    return (time.process_time() - begin) / ctypes.c_long.in_dll(built, "calls").value


def from_python(dtype: Any) -> float:
    spent = []

    def timed(a: Any, b: Any) -> Any:
        start = time.thread_time()
        c = a @ b
        spent.append(time.thread_time() - start)
        return c

    begin = time.process_time()
    assert_matmul(timed, dtype, effort=1, **SIZES)
    return (time.process_time() - begin - sum(spent)) / len(spent)


base = from_c()
print(f"C: {1e6 * base:.0f} microseconds a call")
print(f"NumPy: {1e6 * (from_python('f32') - base):.0f} more")
try:
    import torch
except ImportError:
    print("PyTorch is not installed")
else:
    print(f"PyTorch: {1e6 * (from_python(torch.float32) - base):.0f} more")
