"""A PyTorch function as MLIR, through torch-mlir.

On 16-bit floats, each of PyTorch's ops computes in f32 and rounds its result once, and a fused
kernel may skip that rounding. torch-mlir would instead round every step inside an op, and take a
variance in f64. So the function is restated before it is imported.
"""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch_mlir import fx, ir
from torch_mlir.extras.fx_decomp_util import get_decomposition_table

from tileproof.arrays import is_of_torch, to_torch
from tileproof.command import TileproofError

NARROW = (torch.bfloat16, torch.float16)


def as_module(function: Callable[..., Any]) -> Any:
    module = torch.nn.Module()
    module.forward = function
    return module


def widened(value: Any) -> Any:
    if isinstance(value, torch.dtype):
        return torch.float32 if value in NARROW else value
    return value.float() if is_of_torch(value) and value.dtype in NARROW else value


def narrowed(value: Any, model: Any) -> Any:
    if isinstance(model, tuple | list):
        return [narrowed(*pair) for pair in zip(value, model, strict=True)]
    return value.to(model.dtype) if is_of_torch(model) else value


def attention(
    dtype: Any,
    query: Any,
    key: Any,
    value: Any,
    attn_mask: Any = None,
    *options: Any,
    **keywords: Any,
) -> Any:
    """Attention kernels also round their weights, to multiply them in the operands' type."""
    if attn_mask is not None and attn_mask.dtype == torch.bool:
        attn_mask = torch.where(attn_mask, 0.0, -torch.inf).to(query.dtype)
    in_steps = torch.ops.aten._scaled_dot_product_attention_math
    _, weights = in_steps(query, key, value, attn_mask, *options, **keywords)
    if keywords.get("enable_gqa"):
        value = value.repeat_interleave(query.shape[-3] // value.shape[-3], -3)
    return (weights.to(dtype).to(value.dtype) @ value).to(dtype)


class InFloat32(torch.fx.Interpreter):  # type: ignore[misc]
    def run_node(self, node: Any) -> Any:
        model = node.meta.get("val")
        is_op = isinstance(node.target, torch._ops.OpOverload)
        if not is_op or node.target.is_view or model is None:
            return super().run_node(node)
        given = self.fetch_args_kwargs_from_env(node)
        arguments, keywords = torch.fx.node.map_aggregate(given, widened)
        if node.target is torch.ops.aten.scaled_dot_product_attention.default:
            return attention(model.dtype, *arguments, **keywords)
        return narrowed(node.target(*arguments, **keywords), model)


def variance_and_mean(
    x: Any, dim: Any = None, *, correction: Any = None, keepdim: bool = False
) -> tuple[Any, Any]:
    mean = x.mean(dim, keepdim=True)
    count = x.numel() // mean.numel() - (1 if correction is None else correction)
    variance = ((x - mean) * (x - mean)).sum(dim, keepdim=keepdim) / count
    return variance, mean.reshape(variance.shape)


def variance(*arguments: Any, **keywords: Any) -> Any:
    return variance_and_mean(*arguments, **keywords)[0]


def let_roundings_move(module: Any) -> None:
    def mark(op: Any) -> Any:
        if op.name == "arith.truncf" and str(op.result.type) in ("bf16", "f16"):
            op.attributes["fastmath"] = ir.Attribute.parse("#arith.fastmath<contract>", op.context)
        return ir.WalkResult.ADVANCE

    module.operation.walk(mark)


def imported(function: Callable[..., Any], arrays: Sequence[Any]) -> str:
    """`function` takes only tensors. The result is linalg on their shapes."""
    tensors = tuple(to_torch(array).detach().clone() for array in arrays)
    decompositions = dict(get_decomposition_table())
    decompositions[torch.ops.aten.var_mean.correction] = variance_and_mean
    decompositions[torch.ops.aten.var.correction] = variance
    try:
        with warnings.catch_warnings(), torch.no_grad():
            warnings.simplefilter("ignore", FutureWarning)
            program = torch.export.export(as_module(function), tensors).run_decompositions({})
            restated = as_module(InFloat32(program.module()).run)
            module = fx.export_and_import(
                restated,
                *tensors,
                output_type="linalg-on-tensors",
                decomposition_table=decompositions,
            )
    except Exception as error:
        raise TileproofError(f"the reference cannot be imported: {error}") from error
    let_roundings_move(module)
    return str(module)
