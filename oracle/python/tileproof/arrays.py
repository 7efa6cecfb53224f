"""Element types, and arrays on their way between tileproof, NumPy and PyTorch."""

import importlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


@dataclass(frozen=True)
class Type:
    name: str  # NumPy's or ml_dtypes', which is nearly always PyTorch's too.
    constant: str  # tileproof's
    bits: int

    @cached_property
    def raw(self) -> np.dtype[Any]:
        """Integers that hold one element, and that PyTorch can take."""
        return np.dtype("u1" if self.bits <= 8 else f"i{self.bits // 8}")

    @cached_property
    def in_numpy(self) -> np.dtype[Any]:
        owner = np if hasattr(np, self.name) else importlib.import_module("ml_dtypes")
        dtype: np.dtype[Any] = np.dtype(
            np.bool_ if self.name == "bool" else getattr(owner, self.name)
        )
        return dtype

    @cached_property
    def in_torch(self) -> Any:
        """Elements of 4 bits lie two in a byte."""
        torch = importlib.import_module("torch")
        if self.bits == 4:
            return torch.float4_e2m1fn_x2 if self.name.startswith("float") else torch.uint8
        return getattr(torch, self.name)


TYPES = [
    *(Type(f"float{bits}", f"f{bits}", bits) for bits in (64, 32, 16)),
    *(Type(f"int{bits}", f"i{bits}", bits) for bits in (64, 32, 16, 8, 4)),
    *(Type(f"uint{bits}", f"u{bits}", bits) for bits in (64, 32, 16, 8, 4)),
    *(
        Type(f"float8_{kind}", f"f8{kind}", 8)
        for kind in ("e5m2", "e4m3fn", "e5m2fnuz", "e4m3fnuz", "e8m0fnu")
    ),
    Type("bfloat16", "bf16", 16),
    Type("float4_e2m1fn", "f4e2m1fn", 4),
    Type("bool", "i1", 8),
    Type("int64", "index", 64),
]


def is_of_torch(thing: object) -> bool:
    """For a tensor or a dtype. Nothing is if PyTorch has not been imported."""
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(thing, torch.Tensor | torch.dtype)


@cache
def type_of(dtype: Any) -> Type:
    """From a dtype of NumPy, ml_dtypes or PyTorch, or from a name such as "bf16"."""
    if is_of_torch(dtype):
        name = str(dtype).removeprefix("torch.").removesuffix("_x2")
    else:
        name = dtype if isinstance(dtype, str) else np.dtype(dtype).name
    for candidate in TYPES:
        if name.lower() in (candidate.name, candidate.constant):
            return candidate
    raise TypeError(f"tileproof has no element type {name}")


def to_typed_bits(array: Any) -> tuple[Type, Array]:
    """An array of any library and device, as the integers that its elements are stored in."""
    if is_of_torch(array):
        kind = type_of(array.dtype)
        raw = getattr(sys.modules["torch"], kind.raw.name)
        return kind, array.detach().cpu().view(raw).numpy()
    if not isinstance(array, np.ndarray):
        array = np.from_dlpack(array) if hasattr(array, "__dlpack__") else np.asarray(array)
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    kind = type_of(array.dtype)
    return kind, array.view(kind.raw)


def to_saved(array: Any) -> Array:
    """As `tileproof check` reads it from a .npy file."""
    kind, bits = to_typed_bits(array)
    return bits.view(kind.in_numpy) if hasattr(np, kind.name) else bits


def strided(
    flat: Array, kind: Type, shape: Sequence[int], strides: Sequence[int], is_torch: bool
) -> Any:
    """A view of `flat`, which is bytes for NumPy, or a tensor of bytes on any device."""
    if not is_torch:
        if kind.bits == 4:
            flat = np.stack([flat & 15, flat >> 4], -1).reshape(-1)
        size = kind.raw.itemsize
        return np.ndarray(shape, kind.in_numpy, flat, 0, [stride * size for stride in strides])
    if kind.bits == 4 and 1 in strides:
        inner = max(d for d, stride in enumerate(strides) if stride == 1)
        shape = [(size + 1) // 2 if d == inner else size for d, size in enumerate(shape)]
        strides = [1 if d == inner else stride // 2 for d, stride in enumerate(strides)]
    tensor: Any = flat
    return tensor.view(kind.in_torch).as_strided(shape, strides)


def like(bits: Array, kind: Type, model: Any) -> Any:
    """A new array of `model`'s library and device."""
    if is_of_torch(model):
        return sys.modules["torch"].from_numpy(bits.copy()).view(kind.in_torch).to(model.device)
    return bits.copy().view(kind.in_numpy)
