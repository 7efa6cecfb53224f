"""One call of a kernel: its operands as arrays, and its results back in the sweep's memory."""

import ctypes
import struct
import sys
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from tileproof.arrays import Type, in_nibbles, is_of_torch, span_of, strided, to_typed_bits
from tileproof.function import BY_CODE
from tileproof.native import FIELDS, read
from tileproof.padded import NAN_MARKER, Padded

GIVEN = FIELDS["kernel_call"]
MAX_RANK = (FIELDS["buffer"]["strides[0]"][0] - FIELDS["buffer"]["shape[0]"][0]) // 8
LAYOUT = struct.Struct(f"IN{2 * MAX_RANK}q")
BUFFER = struct.Struct(f"P{LAYOUT.size}s")
# The whole address space, so that an address is an index.
MEMORY = memoryview((ctypes.c_char * sys.maxsize).from_address(0)).cast("B")


@dataclass(frozen=True)
class Delivery:
    """How operands reach the kernel."""

    device: str | None = None  # If set, they are PyTorch tensors.
    is_direct: bool = False  # They are the sweep's own memory, and no copies.
    marker: bytes = NAN_MARKER  # What lies around a copy.


@lru_cache(maxsize=256)
def layout_of(described: bytes) -> tuple[Type | None, list[int], list[int], int]:
    """The type, shape, strides and bytes of a tp_buffer, from its fields after `data`."""
    code, rank, *numbers = LAYOUT.unpack(described)
    kind, shape, strides = BY_CODE.get(code), numbers[:rank], numbers[MAX_RANK:][:rank]
    if not kind or not all(shape):
        return kind, shape, strides, 0
    return kind, shape, strides, (span_of(shape, strides) * kind.bits + 7) // 8


class Operand:
    __slots__ = ("data", "kind", "memory", "shape", "strides")

    def __init__(self, address: int) -> None:
        self.data, described = BUFFER.unpack_from(MEMORY, address)
        self.kind, self.shape, self.strides, size = layout_of(described)
        self.memory = MEMORY[self.data : self.data + size]

    def store(self, array: Any) -> None:
        kind, bits = to_typed_bits(array)
        if self.kind and self.kind.bits == 4 and is_of_torch(array):
            kind, bits = self.kind, in_nibbles(bits)[..., : self.shape[-1]]
        if kind is not self.kind or list(bits.shape) != self.shape:
            wanted = self.kind.name if self.kind else "nothing"
            raise TypeError(
                f"the kernel gave {kind.name} {list(bits.shape)}, not {wanted} {self.shape}"
            )
        flat: Any = in_nibbles(np.asarray(self.memory)) if kind.bits == 4 else self.memory
        strides = [stride * bits.itemsize for stride in self.strides]
        np.ndarray(bits.shape, bits.dtype, flat, 0, strides)[...] = bits
        if kind.bits == 4:
            np.asarray(self.memory)[:] = flat[::2] & 15 | flat[1::2] << 4


class Call:
    """The fields of tp_kernel_call by name. An operand is an array, or None if it is absent."""

    def __init__(self, address: int, delivery: Delivery) -> None:
        self._address, self._delivery = address, delivery
        self._copies: dict[int, tuple[memoryview, Padded]] = {}

    def __getattr__(self, name: str) -> Any:
        if name not in GIVEN and f"{name}[0]" not in GIVEN:
            raise AttributeError(f"a call has no field {name!r}")
        if not self._address:
            raise AttributeError(f"{name} cannot be read after the call has ended")
        if name not in GIVEN:
            parts = [field for field in GIVEN if field.startswith(f"{name}[")]
            return tuple(read("kernel_call", self._address, part) for part in parts)
        is_operand = GIVEN[name][1] == "b"
        value = self._array(name) if is_operand else read("kernel_call", self._address, name)
        setattr(self, name, value)
        return value

    def _operand(self, name: str) -> Operand:
        return Operand(self._address + GIVEN[name][0])

    def _array(self, name: str) -> Any:
        operand, device = self._operand(name), self._delivery.device
        if not operand.kind:
            return None
        flat: Any = operand.memory
        if not self._delivery.is_direct:
            if operand.data not in self._copies:  # Two operands may share their memory.
                away = None if device == "cpu" else device
                copy = Padded(name, flat, operand.data, away, self._delivery.marker)
                self._copies[operand.data] = flat, copy
            flat = self._copies[operand.data][1].flat
        return strided(flat, operand.kind, operand.shape, operand.strides, bool(device))

    def shapes(self) -> list[list[int]]:
        """Those of the main inputs, for which a JIT would compile."""
        return [self._operand(name).shape for name in ("a", "b", "query", "key", "value")]

    def finish(self, outputs: dict[str, Any]) -> None:
        """Stores whatever the kernel made of its operands, and then the outputs that it gave."""
        for memory, copy in self._copies.values():
            memory[:] = copy.contents()
        for name, array in outputs.items():
            self._operand(name).store(array)

    def close(self) -> None:
        self._address = 0
