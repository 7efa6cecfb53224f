"""For pairs of corpus/pairs/iree-miscompiles: inputs, and what NumPy says that `before` gives."""

from collections.abc import Callable
from dataclasses import dataclass

import ml_dtypes
import numpy as np
from function import Array

Values = tuple[list[Array], Array]


def as_rewritten(_: str, after: str) -> str:
    return after


def as_written(before: str, _: str) -> str:
    """For a fault that IREE's own pipeline makes."""
    return before


@dataclass
class Case:
    values: Callable[[], Values]
    program: Callable[[str, str], str] = as_rewritten  # What IREE compiles, given both sides.
    flags: tuple[str, ...] = ()
    means_before: bool = True  # False if the values are those of a whole program around a dispatch.


def floats(values: object) -> Array:
    return np.asarray(values, np.float32)


def integers(values: object) -> Array:
    return np.asarray(values, np.int32)


def convolution_of_zeros() -> Values:
    bias = floats(np.ones([1, 6, 6, 2]))
    return [floats(np.zeros([1, 8, 8, 2])), floats(np.ones([3, 3, 2, 2])), bias], bias


def first_maximum(values: list[int]) -> Callable[[], Values]:
    return lambda: ([floats(values)], integers(np.argmax(values)))


def nan_stays_first() -> Values:
    """No value beats the NaN, so all tie with it, and the lowest index of them wins."""
    return [floats([-1, 0, -1, 0]), floats([np.nan]), integers([1])], integers([0])


def store_into_larger() -> Values:
    part, whole = integers(np.arange(4).reshape(2, 2)), integers(np.full([3, 3], 9))
    expected = whole.copy()
    expected[:2, :2] = part
    return [part, whole], expected


def zero_times_nan() -> Values:
    x, weights = floats(np.ones([2, 3])), floats([[np.nan, 1, 1], [1, 1, 1]])
    spread = floats(np.zeros([4, 3]))
    spread[::2] = x
    return [x, weights], spread @ weights.T


def first_row_rotated() -> Values:
    x = floats(np.arange(8).reshape(2, 4))
    return [x, np.asarray(1)], np.hstack([-x[:1, 2:], x[:1, :2]])


def nearest_f4() -> Values:
    x = floats([0.6, 0.8, 0.9, 1.1])
    return [x], x.astype(ml_dtypes.float4_e2m1fn).astype(np.float32)


def causal_sums() -> Values:
    """All scores are 0, so each query adds up the values of the keys that it sees."""
    zeros, values = floats(np.zeros([4, 2])), floats(np.arange(12).reshape(4, 3))
    return [zeros, zeros, values], np.cumsum(values, axis=0)


def nearest_f8() -> Values:
    x = floats([0.0076, 0.0078125, 1.1])
    return [x], x.astype(ml_dtypes.float8_e4m3fnuz).astype(np.float32)


def rows_times_index() -> Values:
    a, rows = np.arange(1, 9, dtype=np.int8).reshape(2, 2, 2), integers([1, 0])
    scaled = integers(a) * integers([0, 1]).reshape(2, 1, 1)
    return [a, rows], scaled.transpose(1, 2, 0)[rows]


def spread_in_padding() -> Values:
    a, expected = integers([[1, 2], [3, 4]]), integers(np.full([6, 6], 9))
    expected[1:5:2, 2:6:2] = a
    return [a, integers(9)], expected


def transposed_softmax() -> Values:
    x = floats(np.arange(9).reshape(3, 3))
    return [x], floats(np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)).T.copy()


def maximum_before_nan() -> Values:
    """Nothing is greater than a NaN, so the index stays that of the 9."""
    return [floats([1, 2, 3, 4, 9, np.nan, 0, 0])], integers(4)


def tile_products() -> Values:
    lhs, rhs = floats(np.random.default_rng(1).integers(0, 4, [2, 1, 2, 2, 32]))
    return [lhs, rhs], np.einsum("mkac,nkbc->mnab", lhs, rhs)


def doubled_into_row() -> Values:
    return [integers([[1, 2], [3, 4]]), integers(np.zeros(8))], integers([2, 4, 6, 8, 0, 0, 0, 0])


def asking_for_split(before: str, _: str) -> str:
    """IREE cannot compile a reduction that is already split, but splits one that asks for it."""
    return before.replace(
        "arg_compare dim", "arg_compare {iree_linalg_ext.split_reduction = [4]} dim"
    )


def source_of_tiles(*_: str) -> str:
    return """
!tiles = tensor<1x2x2x32xf32>
!sums = tensor<1x1x2x2xf32>
func.func @f(%lhs: !tiles, %rhs: !tiles) -> !sums {
  %zeros = arith.constant dense<0.0> : !sums
  %r = linalg.mmt4d ins(%lhs, %rhs : !tiles, !tiles) outs(%zeros : !sums) -> !sums
  return %r : !sums
}"""


def source_of_store(*_: str) -> str:
    return """
!halves = !iree_tensor_ext.dispatch.tensor<readonly:tensor<2x?xi32>>
!row = !iree_tensor_ext.dispatch.tensor<readwrite:tensor<?xi32>>
func.func @f(%x: tensor<2x?xi32>, %row: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c1 : tensor<2x?xi32>
  %m = tensor.dim %row, %c0 : tensor<?xi32>
  %r = flow.dispatch.workgroups(%x, %row, %n, %m)
      : (tensor<2x?xi32>{%n}, tensor<?xi32>{%m}, index, index) -> %row{%m} =
      (%in: !halves, %out: !row, %half: index, %room: index) {
    %whole = iree_tensor_ext.dispatch.tensor.load %in, offsets = [0, 0], sizes = [2, %half],
        strides = [1, 1] : !halves{%half} -> tensor<2x?xi32>
    %doubled = arith.addi %whole, %whole : tensor<2x?xi32>
    %flat = tensor.collapse_shape %doubled [[0, 1]] : tensor<2x?xi32> into tensor<?xi32>
    %count = arith.addi %half, %half : index
    iree_tensor_ext.dispatch.tensor.store %flat, %out, offsets = [0], sizes = [%count],
        strides = [1] : tensor<?xi32> -> !row{%room}
    flow.return
  }
  return %r : tensor<?xi32>
}"""


SPLIT_ARGMAX = (
    "--iree-dispatch-creation-split-argmax-threshold=8",
    "--iree-dispatch-creation-split-argmax-tile-size=4",
)
MICROKERNELS = ("--iree-llvmcpu-target-cpu=generic", "--iree-llvmcpu-enable-ukernels=mmt4d")
CASES = {
    "arg-compare-last-tile-base": Case(first_maximum([0, 0, 0, 0, 0, 1]), asking_for_split),
    "arg-compare-tie-goes-by-lane": Case(first_maximum([0, 0, 0, 1, 1, 0, 0, 0])),
    "attention-index-counts-score-dims": Case(causal_sums),
    "attention-tile-forgets-index-offset": Case(causal_sums, as_written),
    "collapsed-store-ignores-sizes": Case(doubled_into_row, source_of_store, means_before=False),
    "f4-rounds-up-to-zero": Case(nearest_f4),
    "f8-rounds-up-to-zero": Case(nearest_f8),
    "gather-fusion-permutes-index": Case(rows_times_index, as_written),
    "map-store-becomes-copy": Case(store_into_larger),
    "microkernel-gets-strided-tiles": Case(tile_products, source_of_tiles, MICROKERNELS, False),
    "nested-insert-drops-stride": Case(spread_in_padding, as_written),
    "rotate-half-ignores-slice-size": Case(first_row_rotated),
    "softmax-raising-drops-transpose": Case(transposed_softmax, as_written),
    "split-argmax-nan": Case(maximum_before_nan, as_written, SPLIT_ARGMAX),
    "strided-insert-swap-loses-nan": Case(zero_times_nan),
    "topk-split-nan-init": Case(nan_stays_first),
    "winograd-drops-init": Case(convolution_of_zeros),
}
