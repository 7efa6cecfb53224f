"""Assertions for kernels, with no tolerance to choose. docs/python.md is the guide."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from tileproof import settings
from tileproof.arrays import is_of_torch, type_of
from tileproof.call import Call
from tileproof.command import text_of
from tileproof.function import Function
from tileproof.matching import find_fault
from tileproof.native import CONSTANTS
from tileproof.sweep import KernelFault, SweepReport, sweep

__all__ = [
    "Call",
    "KernelFault",
    "SweepReport",
    "assert_attention",
    "assert_convolution",
    "assert_kernel",
    "assert_matches",
    "assert_matmul",
]

RANGES = ("batch", "m", "n", "k", "heads", "keys", "groups", "filter")
# What the header puts before the name of a constant, by field.
PREFIXES = {
    "op": "contract_",
    "flags": "supports_",
    "masked_rows": "masked_rows_",
    "log_sum_exp": "log_sum_exp_",
    "activations": "activation_",
    "rounding": "round_",
    "format": "format_",
}
STRIDED = ["transposed_a", "transposed_b", "padded_strides"]


def constant(field: str, name: str) -> int:
    for spelling in (PREFIXES.get(field, "") + name.lower(), name.lower()):
        if spelling in CONSTANTS:
            return CONSTANTS[spelling]
    raise TypeError(f"{name!r} is no value of {field}")


def flattened(terms: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """The contract's fields as numbers, under names such as "k.min"."""
    fields: dict[str, Any] = {}
    for name, value in terms.items():
        if isinstance(value, dict):
            fields |= flattened(value, f"{name}.")
        elif name in RANGES:
            sizes = value if isinstance(value, range) else range(value, value + 1)
            if not sizes or sizes.step < 1 or sizes.start % sizes.step or sizes[-1] < 1:
                raise TypeError(f"{name} must be a size, or a range of multiples of its step")
            fields |= {
                f"{name}.min": sizes[0],
                f"{name}.max": sizes[-1],
                f"{name}.multiple": sizes.step,
            }
        elif name.endswith("_type") or name in ("accumulator", "intermediate"):
            fields[prefix + name] = CONSTANTS[type_of(value).constant]
        elif isinstance(value, str | list | tuple | set):
            names = {value} if isinstance(value, str) else set(value)
            fields[prefix + name] = sum(constant(name, word) for word in names)
        else:
            fields[prefix + name] = value
    return fields


def assert_kernel(
    kernel: Callable[[Call], Any],
    op: str,
    dtype: Any = "float32",
    *,
    flags: Iterable[str] = (),
    device: str | None = None,
    shapes: int | None = None,
    seconds: float | None = None,
    effort: float | None = None,
    seed: int | None = None,
    **terms: Any,
) -> SweepReport:
    """Sweeps any contract of tileproof/contract.h, whose fields are the other keywords.

    `kernel` takes a Call and returns the output, then any log-sum-exp; or NotImplemented to decline
    the case. Operands are PyTorch tensors if `dtype` is PyTorch's or there is a `device`.
    """
    __tracebackhide__ = True
    is_attention = op == "attention"
    outputs = ["output", "log_sum_exp"] if is_attention else ["c"]

    def adapter(call: Call) -> dict[str, Any] | None:
        results = kernel(call)
        if results is NotImplemented:
            return None
        return dict(
            zip(outputs, results if isinstance(results, tuple) else [results], strict=False)
        )

    c_type = terms.get("c_type", dtype)
    usual = {"a_type": dtype, "b_type": dtype, "c_type": dtype}
    if "float" in type_of(c_type).name and type_of(c_type).bits < 32:
        usual["accumulator"] = "float32"
    contract = {f"{name}.min": 1 for name in RANGES[:4] + ("keys",)}
    contract |= flattened(usual | terms | {"op": op, "flags": [*flags, "no_huge_strides"]})
    dimensions = ["m", "keys", "k"] if is_attention else ["m", "n", "k"]
    if is_attention and not contract["flags"] & CONSTANTS["same_head_sizes"]:
        dimensions.append("n")
    device = device or ("cpu" if is_of_torch(dtype) else None)
    with np.errstate(all="ignore"):  # Some cases hold NaN on purpose.
        report = sweep(adapter, contract, device, dimensions, shapes, seconds, effort, seed)
    if not report:
        raise KernelFault(report)
    return report


def assert_matmul(
    fn: Callable[[Any, Any], Any],
    dtype: Any = "float32",
    *,
    batched: bool = False,
    strided: bool = False,
    flags: Iterable[str] = (),
    **terms: Any,
) -> SweepReport:
    """`fn(a, b)` must return their product. With `strided`, they may be transposed or padded."""
    __tracebackhide__ = True
    op, flags = "batch_matmul" if batched else "matmul", [*flags, *STRIDED * strided]
    return assert_kernel(lambda call: fn(call.a, call.b), op, dtype, flags=flags, **terms)


def assert_attention(
    fn: Callable[..., Any],
    dtype: Any = "float32",
    *,
    causal: bool = False,
    masks: bool = False,
    grouped_heads: bool = False,
    flags: Iterable[str] = (),
    **terms: Any,
) -> SweepReport:
    """`fn(query, key, value, scale=...)` is as scaled_dot_product_attention, and gets `is_causal`,
    `attn_mask` and `enable_gqa` if they are asked for; never a mask together with `is_causal`."""
    __tracebackhide__ = True

    def kernel(call: Call) -> Any:
        if call.is_causal and call.mask is not None:
            return NotImplemented
        keywords = {"is_causal": call.is_causal} if causal else {}
        keywords |= {"attn_mask": call.mask} if masks else {}
        keywords |= {"enable_gqa": True} if grouped_heads else {}
        return fn(call.query, call.key, call.value, scale=call.scale, **keywords)

    asked = ["causal"] * causal + ["boolean_mask", "additive_mask"] * masks
    flags = [*flags, *asked, *["grouped_heads"] * grouped_heads]
    return assert_kernel(kernel, "attention", dtype, flags=flags, **({"mask_type": dtype} | terms))


def assert_convolution(
    fn: Callable[..., Any], dtype: Any = "float32", *, flags: Iterable[str] = (), **terms: Any
) -> SweepReport:
    """`fn(input, weight, bias, stride, padding, dilation, groups)` is as PyTorch's conv2d."""
    __tracebackhide__ = True

    def kernel(call: Call) -> Any:
        bias = None if call.bias is None else call.bias[0, :, 0, 0]
        return fn(
            call.a,
            call.b,
            bias,
            call.filter_strides,
            call.padding_before,
            call.dilations,
            call.groups,
        )

    flags = [*flags, "bias", "filter_strides", "dilation", "even_padding"]
    usual = {"bias_type": dtype, "groups": range(1, 1 << 20)}
    return assert_kernel(kernel, "convolution", dtype, flags=flags, **(usual | terms))


def assert_matches(
    reference: object,
    kernel: Callable[..., Any],
    *example_inputs: Any,
    function: str | None = None,
    seed: int | None = None,
) -> None:
    """`kernel` must compute the MLIR function `reference`: text, a path, or what prints as it."""
    __tracebackhide__ = True
    with Function(text_of(reference), function) as parsed:
        seed = settings.current.seed if seed is None else seed
        if fault := find_fault(parsed, kernel, example_inputs, seed):
            raise AssertionError(fault)
