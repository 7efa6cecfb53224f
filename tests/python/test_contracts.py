"""Every family of contracts from Python, and the memory that its operands lie in."""

import re
import time
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided
from tileproof.native import CONSTANTS, FIELDS
from tileproof.testing import Call, KernelFault, assert_kernel, assert_matmul

HEADER = Path(__file__).parents[2] / "oracle/include/tileproof/contract.h"


def test_the_package_knows_every_term_of_the_header() -> None:
    header = re.sub(r"(?s)/\*.*?\*/", "", HEADER.read_text())
    constants = re.findall(r"TP_(\w+) (?:\(\(uint64_t\)|= )", header)
    limits = {"buffer_max_rank", "contract_max_tiles"}
    assert {name.lower() for name in constants} - set(CONSTANTS) == limits
    for record, left in (("contract", {"size"}), ("kernel_call", {"size", "contract"})):
        body = header.partition(f"struct tp_{record} {{")[2].partition("}")[0]
        declared = set(re.findall(r"(\w+)(?:\[\w+\])?[,;]", body))
        assert declared - {re.split(r"[.[]", name)[0] for name in FIELDS[record]} == left


def product(subscripts: str) -> Any:
    return lambda call: np.einsum(subscripts, call.a.astype("f4"), call.b.astype("f4"))


def vnni_product(subscripts: str) -> Any:
    """B is [N, K, k0 / v, n0, v], and A's last dimension is split to match."""

    def kernel(call: Call) -> Any:
        tiles, depth, pairs, _, v = call.b.shape
        is_plain = call.a.ndim == 2
        a = call.a.reshape(*call.a.shape[:-1], *[depth] * is_plain, pairs, v)
        c = np.einsum(subscripts, a.astype("f4"), call.b.astype("f4"))
        return c.reshape(len(c), -1) if is_plain else c

    return kernel


def by_rows(call: Call) -> Any:
    spans = zip(call.group_starts, call.group_starts[1:], call.b, strict=False)
    return np.concatenate([call.a[start:end] @ b for start, end, b in spans])


def by_steps(call: Call) -> Any:
    spans = zip(call.group_starts, call.group_starts[1:], strict=False)
    return np.stack([call.a[:, start:end] @ call.b[start:end] for start, end in spans])


def pack(call: Call) -> Any:
    padded = np.zeros([(size + 3) // 4 * 4 for size in call.a.shape], call.a.dtype)
    padded[: len(call.a), : call.a.shape[1]] = call.a
    return padded.reshape(len(padded) // 4, 4, -1, 4).swapaxes(1, 2)


def unpack(call: Call) -> Any:
    rows, columns = call.c.shape
    return call.a.swapaxes(1, 2).reshape(4 * len(call.a), -1)[:rows, :columns]


def mapped_attention(call: Call) -> Any:
    scores = call.query.astype("f8") @ call.key * call.scale
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return (weights / weights.sum(-1, keepdims=True) @ call.value).astype("f4")


TILES = {"rank": 2, "tile_count": 2, "inner_dims_pos": [0, 1], "inner_tiles": [4, 4]}
HALVES = {"a_type": "bf16", "b_type": "bf16"}
MAPS = {
    f"{name}_map": f"(m, k, j, n) -> ({axes})"
    for name, axes in {"query": "m, k", "key": "k, j", "value": "j, n", "output": "m, n"}.items()
}
CONTRACTS: list[tuple[str, Any, dict[str, Any]]] = [
    ("matmul", product("mk,kn->mn"), {"a_type": ml_dtypes.float8_e4m3fn, "b_type": "f8e4m3fn"}),
    ("batch_matmul", product("bmk,bkn->bmn"), {"flags": ["broadcast", "transposed_c"]}),
    ("batch_reduce", product("bmk,bkn->mn"), {}),
    ("mmt4d", product("MKmk,NKnk->MNmn"), {}),
    ("batch_mmt4d", product("bMKmk,bNKnk->bMNmn"), {}),
    ("mm4d", product("MKmk,NKkn->MNmn"), {}),
    ("vnni_mm2d", vnni_product("mKpv,NKpnv->mNn"), HALVES),
    ("vnni_mm4d", vnni_product("MKmpv,NKpnv->MNmn"), HALVES),
    ("fused_matmul", product("mk,kn->mn"), {"b_type": ml_dtypes.float4_e2m1fn}),
    ("fused_batch_matmul", product("bmk,bkn->bmn"), {"b_type": ml_dtypes.int4}),
    ("grouped_matmul", by_rows, {}),
    ("grouped_k_matmul", by_steps, {}),
    ("pack", pack, TILES),
    ("pack", pack, TILES | {"dtype": "int4"}),
    ("unpack", unpack, TILES),
    ("attention", mapped_attention, MAPS),
]


@pytest.mark.parametrize("op, kernel, terms", CONTRACTS)
def test_each_op_passes_a_right_kernel_only(op: str, kernel: Any, terms: dict[str, Any]) -> None:
    assert_kernel(kernel, op, effort=0.005, **terms)
    with pytest.raises(KernelFault, match="outputs wrong"):
        assert_kernel(lambda call: kernel(call)[..., ::-1], op, effort=0.005, **terms)


def test_any_contract_can_be_stated() -> None:
    def scaled(call: Call, sign: int = 1) -> Any:
        weights = call.b * np.repeat(call.b_scales, call.b_block, 0)[: call.k]
        return call.a @ weights + (0 if call.bias is None else sign * call.bias)

    terms: dict[str, Any] = {"b_type": "int8", "b_quantization": {"scales": "per_block"}}
    assert_kernel(scaled, "fused_matmul", flags=["bias"], effort=0.01, **terms)
    with pytest.raises(KernelFault, match="bias is not added"):
        assert_kernel(lambda call: scaled(call, 0), "fused_matmul", flags=["bias"], **terms)
    with pytest.raises(TypeError, match="no field"):
        assert_matmul(np.matmul, tolerance=1)


@pytest.mark.parametrize("isolate", [False, True])
def test_a_kernel_may_write_its_output_in_place(isolate: bool) -> None:
    def kernel(call: Call) -> None:
        call.c[...] = call.a @ call.b + (call.c if call.beta else 0)

    flags = ["accumulate", "padded_strides", "transposed_c"]
    assert_kernel(kernel, "matmul", flags=flags, isolate=isolate, effort=0.01)


def one_more(array: Any) -> Any:
    """The element after the last of a dense array."""
    return as_strided(array, [array.size + 1], [array.itemsize])[-1:]


def writes_past_a(a: Any, b: Any) -> Any:
    one_more(a)[:] = 0
    return a @ b


def reads_past_a_in_vain(a: Any, b: Any) -> Any:
    one_more(a).copy()
    return a @ b


@pytest.mark.parametrize(
    "kernel, isolate, words",
    [
        (lambda a, b: a @ b + 0 * one_more(a), False, "is nan"),
        (writes_past_a, False, "a write lands after the end of a"),
        (lambda a, b: as_strided(a, strides=(4 * a.shape[1], 4)) @ b, False, "outputs wrong"),
        (reads_past_a_in_vain, True, "SIGSEGV"),
        (lambda a, b: a @ b[1:], True, r"(?s)raises ValueError.*<lambda>"),
    ],
)
def test_faults_of_memory_are_found(kernel: Any, isolate: bool, words: str) -> None:
    with pytest.raises(KernelFault, match=words):
        assert_matmul(kernel, strided="wrong" in words, isolate=isolate)


def test_a_hang_is_a_finding_when_isolated() -> None:
    with pytest.raises(KernelFault, match="the kernel hung"):
        assert_matmul(lambda a, b: time.sleep(60), isolate=True, timeout=0.05, m=1, n=1, k=1)


def test_a_kernel_may_keep_its_operands() -> None:
    kept = []

    def keeps(call: Call) -> Any:
        kept.append((call, call.a, call.a.copy()))
        return call.a @ call.b

    assert_kernel(keeps, "matmul", effort=0.005)
    assert all(np.array_equal(a, copy, equal_nan=True) for _, a, copy in kept)
    assert not hasattr(kept[0][0], "c")
