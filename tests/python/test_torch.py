"""PyTorch's CPU kernels, where PyTorch is installed."""

from typing import Any

import pytest
import references
from tileproof.testing import assert_attention, assert_convolution, assert_matches, assert_matmul

torch = pytest.importorskip("torch")
functional = torch.nn.functional
TYPES = {"f32": torch.float32, "bf16": torch.bfloat16}
pytestmark = pytest.mark.parametrize("name", TYPES)


def example(name: str) -> Any:
    return torch.randn(8, 300, generator=torch.Generator().manual_seed(1)).to(TYPES[name])


def test_matmul(name: str) -> None:
    assert_matmul(torch.matmul, TYPES[name], strided=True)


def test_attention(name: str) -> None:
    """With is_causal, a scale that is not positive gives NaN."""
    assert_attention(
        functional.scaled_dot_product_attention,
        TYPES[name],
        causal=True,
        masks=True,
        grouped_heads=True,
        flags=["positive_scale"],
    )


def test_convolution(name: str) -> None:
    assert_convolution(functional.conv2d, TYPES[name])


def test_softmax(name: str) -> None:
    assert_matches(references.softmax(8, 300, name), lambda x: x.softmax(-1), example(name))


@pytest.mark.xfail(raises=AssertionError, reason="it loses digits where x is near the mean")
def test_layer_norm(name: str) -> None:
    reference = references.normalization(8, 300, name, centres=True)
    assert_matches(reference, lambda x: functional.layer_norm(x, [300]), example(name))
