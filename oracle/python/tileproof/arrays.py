"""Element types, and arrays on their way between tileproof, NumPy and PyTorch."""

import importlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

Array = np.ndarray[Any, np.dtype[Any]]


@dataclass(frozen=True, eq=False)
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
        owner = np if self.is_numpys_own else importlib.import_module("ml_dtypes")
        dtype: np.dtype[Any] = np.dtype(
            np.bool_ if self.name == "bool" else getattr(owner, self.name)
        )
        return dtype

    @cached_property
    def is_numpys_own(self) -> bool:
        return hasattr(np, self.name) or self.name == "bool"

    @cached_property
    def raw_in_torch(self) -> Any:
        return getattr(importlib.import_module("torch"), self.raw.name)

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
    return torch is not None and isinstance(thing, (torch.Tensor, torch.dtype))


def is_array(thing: object) -> bool:
    return hasattr(thing, "__dlpack__")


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
        if kind.is_numpys_own:
            return kind, array.numpy(force=True).view(kind.raw)
        return kind, array.view(kind.raw_in_torch).numpy(force=True)
    if not isinstance(array, np.ndarray):
        try:
            array = np.from_dlpack(array)
        except (AttributeError, BufferError, RuntimeError):  # NumPy takes no bf16 that way.
            array = np.asarray(array)
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    kind = type_of(array.dtype)
    return kind, array.view(kind.raw)


def to_saved(array: Any) -> Array:
    """As `tileproof check` reads it from a .npy file."""
    kind, bits = to_typed_bits(array)
    return bits.view(kind.in_numpy) if kind.is_numpys_own else bits


def to_floats(kind: Type, bits: Array) -> Array:
    if kind.name == "bfloat16":  # Which needs no ml_dtypes this way.
        return (bits.astype(np.int32) << 16).view(np.float32)
    return bits.view(kind.in_numpy).astype(np.float64)


def from_typed_bits(kind: Type, bits: Array, is_torch: bool) -> Any:
    if is_torch:
        return sys.modules["torch"].from_numpy(bits).view(kind.in_torch)
    return bits.view(kind.in_numpy)


def to_torch(array: Any) -> Any:
    if is_of_torch(array):
        return array
    kind, bits = to_typed_bits(array)
    return from_typed_bits(kind, bits.copy(), is_torch=True)


def in_nibbles(packed: Array) -> Array:
    """A byte for each half of each byte, the low half first."""
    return np.stack([packed & 15, packed >> 4], -1).reshape(*packed.shape[:-1], -1)


def span_of(shape: Sequence[int], strides: Sequence[int]) -> int:
    """The elements from the first to the last, gaps included."""
    last = sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
    return last + 1 if all(shape) else 0


def typed_view(
    flat: Any, kind: Type, shape: Sequence[int], strides: Sequence[int], is_torch: bool
) -> Any:
    """Of bytes on the host, or of a tensor of bytes on any device. Strides count elements."""
    if not isinstance(flat, (memoryview, np.ndarray)):
        typed = flat.view(kind.in_torch) if len(flat) else flat.new_empty(0, dtype=kind.in_torch)
        return typed.as_strided(shape, strides)
    dtype = kind.raw if is_torch and not kind.is_numpys_own else kind.in_numpy
    view: Array = np.ndarray(shape, dtype, flat, 0, [stride * dtype.itemsize for stride in strides])
    if not is_torch:
        return view
    tensor = sys.modules["torch"].from_numpy(view)
    return tensor if kind.is_numpys_own else tensor.view(kind.in_torch)


def strided(
    flat: Any, kind: Type, shape: Sequence[int], strides: Sequence[int], is_torch: bool
) -> Any:
    """An operand of a sweep. NumPy has a byte for each 4-bit element, and PyTorch one for two."""
    if kind.bits == 4 and not is_torch:
        flat = in_nibbles(np.asarray(flat))
    elif kind.bits == 4 and 1 in strides:
        inner = max(d for d, stride in enumerate(strides) if stride == 1)
        shape = [(size + 1) // 2 if d == inner else size for d, size in enumerate(shape)]
        strides = [1 if d == inner else stride // 2 for d, stride in enumerate(strides)]
    return typed_view(flat, kind, shape, strides, is_torch)
