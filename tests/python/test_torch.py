"""PyTorch's CPU kernels, and PyTorch's functions as references, where they are installed."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
import references
import tileproof
from tileproof.testing import (
    Call,
    KernelFault,
    assert_attention,
    assert_convolution,
    assert_kernel,
    assert_matches,
    assert_matmul,
)

torch = pytest.importorskip("torch")
pytest.importorskip("torch_mlir")
F = torch.nn.functional
TYPES = {"f32": torch.float32, "bf16": torch.bfloat16}
in_both_types = pytest.mark.parametrize("name", TYPES)
ROWS, WIDTH = 8, 300


def examples(name: str, *shapes: tuple[int, ...]) -> list[Any]:
    generator = torch.Generator().manual_seed(1)
    return [torch.randn(shape, generator=generator).to(TYPES[name]) for shape in shapes]


def rms_norm(x: Any, weight: Any, epsilon: float = 1e-5) -> Any:
    return x * torch.rsqrt((x * x).mean(-1, keepdim=True) + epsilon) * weight


def layer_norm(x: Any, weight: Any, bias: Any, epsilon: float = 1e-5) -> Any:
    return F.layer_norm(x, x.shape[-1:], weight, bias, epsilon)


def one_pass_layer_norm(x: Any, weight: Any, bias: Any) -> Any:
    """Takes the variance from the mean of squares, which cancels far from 0."""
    mean = x.mean(-1, keepdim=True)
    variance = (x * x).mean(-1, keepdim=True) - mean * mean
    return (x - mean) * torch.rsqrt(variance + 1e-5) * weight + bias


def mlp(x: Any, up: Any, bias: Any, down: Any, activation: Any = F.gelu) -> Any:
    return F.linear(activation(F.linear(x, up, bias)), down)


def gated_mlp(x: Any, gate: Any, up: Any, down: Any) -> Any:
    return (F.silu(x @ gate) * (x @ up)) @ down


def fused(function: Callable[..., Any]) -> Callable[..., Any]:
    """As one kernel computes it: in f32 throughout, and rounded once."""
    return lambda *inputs: function(*(x.float() for x in inputs)).to(inputs[0].dtype)


ROW, LINE = (ROWS, WIDTH), (WIDTH,)
# A reference, the shapes of its inputs, and a wrong kernel.
FUNCTIONS: dict[str, tuple[Callable[..., Any], list[tuple[int, ...]], Callable[..., Any]]] = {
    "softmax": (lambda x: x.softmax(-1), [ROW], lambda x: x.exp() / x.exp().sum(-1, keepdim=True)),
    "rms_norm": (
        lambda x, weight: F.rms_norm(x, LINE, weight, 1e-5),
        [ROW, LINE],
        lambda x, weight: rms_norm(x, weight, 1e-6),
    ),
    "rms_norm op by op": (rms_norm, [ROW, LINE], lambda x, weight: rms_norm(x, weight, 0)),
    "layer_norm": (layer_norm, [ROW, LINE, LINE], one_pass_layer_norm),
    "wide layer_norm": (
        layer_norm,
        [(2, 4096), (4096,), (4096,)],
        lambda x, weight, bias: layer_norm(x, weight, bias, 1e-6),
    ),
    "mlp": (
        mlp,
        [(8, 64), (96, 64), (96,), (32, 96)],
        lambda x, up, bias, down: mlp(x, up, None, down),
    ),
    "gated mlp": (
        gated_mlp,
        [(8, 48), (48, 70), (48, 70), (70, 24)],
        lambda x, gate, up, down: gated_mlp(x, gate[:, :64], up[:, :64], down[:64]),
    ),
    "attention": (
        lambda *qkv: F.scaled_dot_product_attention(*qkv, is_causal=True, enable_gqa=True),
        [(1, 4, 9, 16), (1, 2, 9, 16), (1, 2, 9, 16)],
        lambda *qkv: F.scaled_dot_product_attention(*qkv, enable_gqa=True),
    ),
    "conv2d": (
        lambda x, weight, bias: F.conv2d(x, weight, bias, padding=1),
        [(2, 5, 9, 9), (7, 5, 3, 3), (7,)],
        lambda x, weight, bias: F.conv2d(F.pad(x, [1] * 4, "replicate"), weight, bias),
    ),
}


@in_both_types
def test_matmul(name: str) -> None:
    assert_matmul(torch.matmul, TYPES[name], strided=True)


@in_both_types
def test_attention(name: str) -> None:
    """With is_causal, a scale that is not positive gives NaN."""
    assert_attention(
        F.scaled_dot_product_attention,
        TYPES[name],
        causal=True,
        masks=True,
        grouped_heads=True,
        flags=["positive_scale"],
    )


@in_both_types
def test_attention_on_its_fused_path(name: str) -> None:
    """With fewer keys than a vector holds, a query of NaN gives 0."""
    assert_attention(F.scaled_dot_product_attention, TYPES[name], flags=["assumes_finite"])


@in_both_types
def test_convolution(name: str) -> None:
    assert_convolution(F.conv2d, TYPES[name])


@in_both_types
def test_softmax_and_layer_norm_against_mlir(name: str) -> None:
    (x,) = examples(name, ROW)
    assert_matches(references.softmax(*ROW, name), lambda x: x.softmax(-1), x)
    centred = references.normalization(*ROW, name, centres=True)
    assert_matches(centred, lambda x: F.layer_norm(x, LINE), x)


@in_both_types
@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_function_is_the_reference(function: str, name: str) -> None:
    reference, shapes, wrong = FUNCTIONS[function]
    inputs = examples(name, *shapes)
    assert_matches(reference, reference, *inputs)
    if name == "bf16":
        assert_matches(reference, fused(reference), *inputs)
    with pytest.raises(KernelFault):
        assert_matches(reference, fused(wrong), *inputs)


@in_both_types
def test_a_module_with_weights_is_the_reference(name: str) -> None:
    torch.manual_seed(1)
    layers = torch.nn.Linear(16, 24), torch.nn.ReLU(), torch.nn.Linear(24, 8)
    module = torch.nn.Sequential(*layers).to(TYPES[name])
    assert_matches(module, module, *examples(name, (5, 16)))
    with pytest.raises(KernelFault):
        assert_matches(module, lambda x: layers[2](layers[0](x)), *examples(name, (5, 16)))


def test_a_reference_takes_numpy_arrays_and_plain_numbers() -> None:
    x = np.random.default_rng(1).standard_normal((4, 9), np.float32)
    assert_matches(lambda x, top: x.clamp(max=top), np.minimum, x, 0.5)
    with pytest.raises(tileproof.TileproofError, match="cannot be imported"):
        assert_matches(lambda x: x if x.sum() > 0 else -x, np.abs, x)


def test_an_example_keeps_its_strides() -> None:
    def ignores_strides(x: Any) -> Any:
        return x.as_strided(ROW, (WIDTH, 1)).softmax(-1)

    assert_matches(references.softmax(*ROW), ignores_strides, *examples("f32", ROW))
    with pytest.raises(KernelFault, match="are wrong"):
        assert_matches(references.softmax(*ROW), ignores_strides, examples("f32", ROW[::-1])[0].T)


@pytest.mark.parametrize("dtype", ["float8_e4m3fn", "float8_e5m2", "float4_e2m1fn_x2"])
def test_narrow_floats_arrive_in_pytorchs_types(dtype: str) -> None:
    magnitudes = [0, 0.5, 1, 1.5, 2, 3, 4, 6]
    fp4 = torch.tensor(magnitudes + [-x for x in magnitudes])

    def kernel(call: Call) -> Any:
        assert call.b.dtype == getattr(torch, dtype)
        if "float8" in dtype:
            return call.a @ call.b.float()
        pairs = call.b.view(torch.uint8).long()
        return call.a @ fp4[torch.stack([pairs & 15, pairs >> 4], -1).flatten(1)[:, : call.n]]

    assert_kernel(kernel, "fused_matmul", torch.float32, b_type=getattr(torch, dtype), effort=0.01)


def test_operands_go_to_another_device_and_back() -> None:
    """A device with a number takes the same path as a GPU."""
    device = "cuda" if torch.cuda.is_available() else "cpu:0"
    terms: dict[str, Any] = {"device": device, "strided": True, "effort": 0.01}
    assert_matmul(torch.matmul, torch.float32, **terms)
    with pytest.raises(KernelFault, match="a write lands in the memory of A"):
        assert_matmul(lambda a, b: a.mul_(2) @ b / 2, torch.float32, **terms)


def test_an_isolated_sweep_follows_work_on_threads() -> None:
    torch.set_num_threads(2)
    torch.ones(512, 512) @ torch.ones(512, 512)
    torch.set_num_threads(1)
    assert_matmul(torch.matmul, torch.float32, isolate=True, effort=0.01)


def test_run_gives_tensors_for_tensors() -> None:
    (x,) = examples("bf16", ROW)
    (result,) = tileproof.run(references.normalization(*ROW, "bf16"), x)
    torch.testing.assert_close(result, F.rms_norm(x, LINE, eps=1e-5))
