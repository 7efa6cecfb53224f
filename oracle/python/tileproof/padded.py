"""Memory for a kernel's operands that Python owns, so that nothing the kernel keeps can dangle."""

import ctypes
import importlib
from typing import Any

from tileproof.arrays import type_of

BYTE = type_of("uint8")
ALIGNMENT = 256
LEAST_MARGIN, MOST_MARGIN = 1 << 10, 1 << 16
NAN_MARKER, FINITE_MARKER = b"\xff", b"\x3b"  # As the bytes of a float.


class StrayWrite(Exception):
    pass


class Padded:
    """A copy of some bytes between two margins. A read past either end gets NaN, and a write shows.

    `flat` is the copy: a memoryview, or with a `device` a tensor of bytes. It starts as far past
    an aligned address as `address` does.
    """

    __slots__ = ("_end", "_marker", "_memory", "_moved", "_name", "_start", "flat")

    def __init__(
        self, name: str, data: Any, address: int, device: Any = None, marker: bytes = NAN_MARKER
    ) -> None:
        size = len(data)
        margin = LEAST_MARGIN + min(size, MOST_MARGIN) // ALIGNMENT * ALIGNMENT
        memory = bytearray(marker) * (size + 2 * margin + 2 * ALIGNMENT)
        aligned = -ctypes.addressof(ctypes.c_char.from_buffer(memory)) % ALIGNMENT
        start = aligned + margin + address % ALIGNMENT
        memory[start : start + size] = data
        self._name, self._marker, self._memory = name, marker, memory
        self._start, self._end = start, start + size
        self._moved = None
        self.flat: Any = memoryview(memory)[start : start + size]
        if device:
            host = importlib.import_module("torch").frombuffer(memory, dtype=BYTE.in_torch)[
                aligned:
            ]
            self._moved = host, host.to(device, copy=True)
            self.flat = self._moved[1][start - aligned :][:size]

    def contents(self) -> memoryview:
        """What the copy holds now. Raises StrayWrite if a margin has changed."""
        memory, marker = self._memory, self._marker
        if self._moved:
            self._moved[0].copy_(self._moved[1])
        if not memory.startswith(marker * self._start):
            raise StrayWrite(f"a write lands before the start of {self._name}")
        if not memory.endswith(marker * (len(memory) - self._end)):
            raise StrayWrite(f"a write lands after the end of {self._name}")
        return memoryview(memory)[self._start : self._end]
