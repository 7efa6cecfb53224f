"""One call of a kernel. It gets copies of the operands, so nothing that it keeps can dangle."""

import ctypes
import importlib
import struct
from typing import Any

import numpy as np

from tileproof.arrays import Array, Type, strided, to_typed_bits
from tileproof.function import BY_CODE
from tileproof.native import FIELDS, read

GIVEN = FIELDS["kernel_call"]
MAX_RANK = (FIELDS["buffer"]["strides[0]"][0] - FIELDS["buffer"]["shape[0]"][0]) // 8
BUFFER = struct.Struct(f"PIN{2 * MAX_RANK}q")
Memory: Any = ctypes.c_char * (1 << 40)


class Operand:
    __slots__ = ("data", "kind", "shape", "size", "strides")

    def __init__(self, address: int) -> None:
        self.data, code, rank, *numbers = BUFFER.unpack_from(Memory.from_address(address))
        self.kind: Type | None = BY_CODE.get(code)
        self.shape, self.strides = numbers[:rank], numbers[MAX_RANK : MAX_RANK + rank]
        count = 1
        for size, stride in zip(self.shape, self.strides, strict=True):
            count += (size - 1) * stride
        self.size = (count * self.kind.bits + 7) // 8 if self.kind and all(self.shape) else 0


class Call:
    """The fields of tp_kernel_call by name. An operand is an array, or None if it is absent."""

    def __init__(self, address: int, device: str | None) -> None:
        """A `device` means that operands are PyTorch tensors."""
        self._address, self._device = address, device
        self._copies: dict[int, Any] = {}

    def __getattr__(self, name: str) -> Any:
        if name not in GIVEN:
            parts = [field for field in GIVEN if field.startswith(f"{name}[")]
            if not parts:
                raise AttributeError(f"a call has no field {name!r}")
            return tuple(read("kernel_call", self._address, part) for part in parts)
        offset, kind = GIVEN[name]
        value = (
            self._array(Operand(self._address + offset))
            if kind == "b"
            else read("kernel_call", self._address, name)
        )
        setattr(self, name, value)
        return value

    def _array(self, operand: Operand) -> Any:
        if not operand.kind:
            return None
        flat = self._copies.get(operand.data) if operand.size else None
        if flat is None:
            flat = np.frombuffer(Memory.from_address(operand.data), np.uint8, operand.size).copy()
            if self._device:
                flat = importlib.import_module("torch").from_numpy(flat).to(self._device)
            self._copies[operand.data] = flat
        return strided(flat, operand.kind, operand.shape, operand.strides, bool(self._device))

    def finish(self, outputs: dict[str, Any]) -> None:
        """Stores the outputs, and whatever the kernel made of its inputs."""
        results = {name: to_typed_bits(array) for name, array in outputs.items()}
        for data, flat in self._copies.items():
            copy: Array = flat.cpu().numpy() if self._device else flat
            np.frombuffer(Memory.from_address(data), np.uint8, copy.size)[:] = copy
        for name, (kind, bits) in results.items():
            target = Operand(self._address + GIVEN[name][0])
            if kind is not target.kind or list(bits.shape) != target.shape:
                wanted = target.kind.name if target.kind else "nothing"
                raise TypeError(
                    f"the kernel gave {kind.name} {list(bits.shape)}, not {wanted} {target.shape}"
                )
            strides = [stride * bits.itemsize for stride in target.strides]
            np.ndarray(bits.shape, bits.dtype, Memory.from_address(target.data), 0, strides)[
                ...
            ] = bits
