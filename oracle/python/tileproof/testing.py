"""Assertions for kernels, with no tolerance to choose. docs/python.md is the guide."""

import importlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from tileproof import settings
from tileproof.arrays import is_array, is_of_torch, type_of
from tileproof.call import Call, Delivery
from tileproof.command import TileproofError, text_of
from tileproof.findings import KernelFault, SweepReport
from tileproof.function import Function
from tileproof.matching import match
from tileproof.native import CONSTANTS
from tileproof.padded import FINITE_MARKER, NAN_MARKER
from tileproof.sweep import Job, sweep, sweep_within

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
TILINGS = ("inner_dims_pos", "inner_tiles", "outer_dims_perm")
ALLOCATORS_ALIGNMENT = 64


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
        elif name in TILINGS:
            fields |= {f"{name}[{i}]": number for i, number in enumerate(value)}
        elif name.endswith("_map"):
            fields[name] = value
        elif name.endswith("_type") or name in ("accumulator", "intermediate"):
            fields[prefix + name] = CONSTANTS[type_of(value).constant]
        elif isinstance(value, str | list | tuple | set):
            names = {value} if isinstance(value, str) else set(value)
            fields[prefix + name] = sum(constant(name, word) for word in names)
        else:
            fields[prefix + name] = value
    return fields


def contract_of(op: str, dtype: Any, terms: dict[str, Any], is_isolated: bool) -> dict[str, Any]:
    """Unless `terms` say otherwise, operands are as a framework gives them: not empty, and if they
    are dense, aligned."""
    usual: dict[str, Any] = {"a_type": dtype, "b_type": dtype, "c_type": dtype, "op": op}
    output = type_of(terms.get("c_type", dtype))
    if "float" in output.name and output.bits < 32:
        usual["accumulator"] = "float32"
    contract = {f"{name}.min": 1 for name in RANGES[:4] + ("keys",)} | flattened(usual | terms)
    if not is_isolated:
        contract["flags"] |= CONSTANTS["no_huge_strides"]
        if not contract["flags"] & CONSTANTS["supports_padded_strides"]:
            contract.setdefault("alignment", ALLOCATORS_ALIGNMENT)
    return contract


def conclude(report: SweepReport) -> SweepReport:
    __tracebackhide__ = True
    if not report:
        raise KernelFault(report)
    if report.left_out and settings.current.left_out is not None:
        settings.current.left_out.append(report.left_out)
    return report


def assert_kernel(
    kernel: Callable[[Call], Any],
    op: str,
    dtype: Any = "float32",
    *,
    flags: Iterable[str] = (),
    device: str | None = None,
    isolate: bool = False,
    timeout: float = 30,
    shapes: int | None = None,
    seconds: float | None = None,
    effort: float | None = None,
    seed: int | None = None,
    **terms: Any,
) -> SweepReport:
    """Sweeps any contract of tileproof/contract.h, whose fields are the other keywords.

    `kernel` takes a Call. It returns the output, then any log-sum-exp; or None once it has written
    them into the call's own arrays; or NotImplemented to decline the case. Operands are PyTorch
    tensors if `dtype` is PyTorch's or there is a `device`. With `isolate` it runs in a child
    process, on memory between guard pages, and has hung after `timeout` seconds.
    """
    __tracebackhide__ = True
    outputs = ["output", "log_sum_exp"] if op == "attention" else ["c"]

    def adapter(call: Call) -> dict[str, Any] | None:
        results = kernel(call)
        if results is NotImplemented:
            return None
        given = zip(outputs, results if isinstance(results, tuple) else [results], strict=False)
        return {name: array for name, array in given if array is not None}

    if device or is_of_torch(dtype):
        device = str(importlib.import_module("torch").device(device or "cpu"))
    if isolate and device not in ("cpu", None):
        raise TileproofError(
            "guard pages exist only on the CPU, so `isolate` takes no other device"
        )
    contract = contract_of(op, dtype, terms | {"flags": list(flags)}, isolate)
    marker = FINITE_MARKER if contract["flags"] & CONSTANTS["assumes_finite"] else NAN_MARKER
    usual = settings.current
    job = Job(
        adapter,
        contract,
        Delivery(device, isolate, marker),
        usual.effort if effort is None else effort,
        usual.seed if seed is None else seed,
        usual.replay,
        timeout,
    )
    with np.errstate(all="ignore"):  # Some cases hold NaN on purpose.
        if job.replay or (shapes is None and seconds is None):
            return conclude(sweep(job))
        return conclude(sweep_within(job, dimensions_of(contract), shapes, seconds))


def dimensions_of(contract: dict[str, Any]) -> list[str]:
    if contract["op"] in (CONSTANTS["contract_pack"], CONSTANTS["contract_unpack"]):
        return ["m", "n"]
    if contract["op"] != CONSTANTS["contract_attention"]:
        return ["m", "n", "k"]
    return ["m", "keys", "k"] + ["n"] * (not contract["flags"] & CONSTANTS["same_head_sizes"])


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


def on_arrays_only(fn: Callable[..., Any], inputs: Sequence[Any]) -> Callable[..., Any]:
    """`fn` with those of `inputs` bound that are no arrays, such as an epsilon."""

    def bound(*arrays: Any) -> Any:
        rest = iter(arrays)
        return fn(*(next(rest) if is_array(given) else given for given in inputs))

    return bound


def assert_matches(
    reference: object,
    kernel: Callable[..., Any],
    *example_inputs: Any,
    function: str | None = None,
    seed: int | None = None,
) -> SweepReport:
    """`kernel` must compute `reference`, on the examples and on hostile inputs of their shapes.

    `reference` is a PyTorch function or module, or MLIR: text, a path, or what prints as it.
    """
    __tracebackhide__ = True
    examples = list(example_inputs)
    if callable(reference):
        try:
            from tileproof.importing import imported
        except ImportError as error:
            raise TileproofError(f"a PyTorch reference needs tileproof[torch]: {error}") from error
        examples = list(filter(is_array, example_inputs))
        reference = imported(on_arrays_only(reference, example_inputs), examples)
        kernel = on_arrays_only(kernel, example_inputs)
    with Function(text_of(reference), function) as parsed:
        seed = settings.current.seed if seed is None else seed
        return conclude(match(parsed, kernel, examples, seed, settings.current.replay))
