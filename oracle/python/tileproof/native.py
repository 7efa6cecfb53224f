"""The C library, through ctypes, which releases the GIL for each call."""

import ctypes
import signal
import struct
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from ctypes import POINTER, byref, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from functools import partial
from typing import Any

from tileproof.command import TileproofError
from tileproof.settings import NATIVE

library = ctypes.CDLL(str(NATIVE / "libtileproof.so"))
Kernel = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)
Handle, Out = c_void_p, POINTER(c_void_p)

for name, (result, *parameters) in dict[str, list[Any]](
    context_create=[c_int, Out],
    context_destroy=[None, Handle],
    context_cancel=[None, Handle],
    context_diagnostic=[Handle, Handle],
    diagnostic_message=[c_char_p, Handle],
    diagnostic_line=[c_size_t, Handle],
    diagnostic_column=[c_size_t, Handle],
    sweep=[c_int, Handle, Handle, Kernel, Handle, Handle, Out],
    sweep_report_destroy=[None, Handle],
    sweep_text=[c_char_p, Handle],
    sweep_case_count=[c_uint64, Handle],
    sweep_fault=[Handle, Handle, c_size_t],
    sweep_skipped_count=[c_uint64, Handle],
    finding_name=[c_char_p, c_uint32],
    case_parse=[c_int, Handle, Handle, c_char_p, Out],
    case_destroy=[None, Handle],
    case_call=[Handle, Handle],
    case_judge=[c_int, Handle, Handle, Out],
    case_actual=[c_int, Handle, Handle, Out],
    case_wrong=[c_int, Handle, Handle, Out],
    module_parse=[c_int, Handle, c_char_p, c_char_p, c_size_t, Out],
    module_destroy=[None, Handle],
    module_func=[Handle, Handle, c_size_t],
    module_find=[Handle, Handle, c_char_p],
    func_is_private=[ctypes.c_bool, Handle],
    array_create=[c_int, Handle, c_uint32, c_size_t, Handle, Out],
    array_destroy=[None, Handle],
    array_dtype=[c_uint32, Handle],
    array_rank=[c_size_t, Handle],
    array_shape=[POINTER(ctypes.c_int64), Handle],
    array_data=[Handle, Handle],
    run=[c_int, Handle, Handle, Handle, c_size_t, Out],
    execution_destroy=[None, Handle],
    execution_undefined_behaviour=[Handle, Handle],
    execution_result=[Handle, Handle, c_size_t],
    check=[c_int, Handle, Handle, Handle, c_size_t, Handle, c_size_t, Out],
    check_report_destroy=[None, Handle],
    check_report_result=[Handle, Handle, c_size_t],
    example_create=[c_int, Handle, Handle, c_uint64, Handle, c_size_t, Out],
    example_destroy=[None, Handle],
    example_next=[Handle, Handle],
    example_input=[Handle, Handle, c_size_t],
).items():
    function = getattr(library, f"tp_{name}")
    function.restype, function.argtypes = result, parameters


class Field(ctypes.Structure):
    _fields_ = (
        ("record", c_char_p),
        ("name", c_char_p),
        ("offset", c_uint64),
        ("kind", ctypes.c_char),
    )


def read_fields() -> dict[str, dict[str, tuple[int, str]]]:
    records: dict[str, dict[str, tuple[int, str]]] = defaultdict(dict)
    table = ctypes.pointer(Field.in_dll(library, "tp_python_fields"))
    for position in range(1 << 16):
        field = table[position]
        if not field.name:
            break
        records[field.record.decode()][field.name.decode()] = field.offset, field.kind.decode()
    return records


FIELDS = read_fields()
CONSTANTS = {name.lower(): value for name, (value, _) in FIELDS["constants"].items()}


def read(record: str, address: int, name: str) -> Any:
    offset, kind = FIELDS[record][name]
    if kind == "s":
        return (c_char_p.from_address(address + offset).value or b"").decode(errors="replace")
    return struct.unpack(kind, ctypes.string_at(address + offset, struct.calcsize(kind)))[0]


def new_record(record: str, values: dict[str, Any]) -> ctypes.Array[ctypes.c_char]:
    """A struct that starts with its own size. Its strings lie behind it."""
    size = FIELDS["sizes"][record][0]
    texts = {name: v.encode() + b"\0" for name, v in values.items() if isinstance(v, str)}
    memory = ctypes.create_string_buffer(size + sum(map(len, texts.values())))
    struct.pack_into("N", memory, 0, size)
    for name, value in values.items():
        if name not in FIELDS[record]:
            raise TypeError(f"a {record} has no field {name!r}")
        offset, kind = FIELDS[record][name]
        if name in texts:
            value = ctypes.addressof(memory) + size
            ctypes.memmove(value, texts[name], len(texts[name]))
            size += len(texts[name])
        try:
            struct.pack_into("P" if kind == "s" else kind, memory, offset, value or 0)
        except struct.error:
            raise TypeError(f"{value!r} is no value of {name}") from None
    return memory


def describe(diagnostic: int) -> str:
    line, column = library.tp_diagnostic_line(diagnostic), library.tp_diagnostic_column(diagnostic)
    message: str = library.tp_diagnostic_message(diagnostic).decode(errors="replace")
    return f"{line}:{column}: {message}" if line else message


class Context:
    def __init__(self) -> None:
        self.handle = c_void_p()
        if library.tp_context_create(byref(self.handle)):
            raise MemoryError

    def close(self) -> None:
        library.tp_context_destroy(self.handle)

    def cancel(self) -> None:
        library.tp_context_cancel(self.handle)

    def _call_aside(self, call: Callable[[], Any]) -> Any:
        """Python handles Ctrl-C only between calls of C, so this thread waits for another."""
        with ThreadPoolExecutor(1) as pool:
            try:
                return pool.submit(call).result()
            except BaseException:
                self.cancel()
                raise

    @contextmanager
    def made(
        self, maker: str, destroyer: str, *arguments: Any, is_long: bool = False
    ) -> Iterator[int]:
        """The object that `tp_<maker>` gives in its last argument, for as long as the block."""
        made = c_void_p()
        call = partial(getattr(library, f"tp_{maker}"), self.handle, *arguments, byref(made))
        try:
            if (self._call_aside(call) if is_long else call()) or not made.value:
                raise TileproofError(describe(library.tp_context_diagnostic(self.handle)))
            yield made.value
        finally:
            getattr(library, f"tp_{destroyer}_destroy")(made)


@contextmanager
def interruptions(handler: Any) -> Iterator[None]:
    """Gives Ctrl-C to `handler`, since ctypes drops an exception on its way into a callback."""
    is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    can_handle = is_usual and threading.current_thread() is threading.main_thread()
    if can_handle:
        signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        if can_handle:
            signal.signal(signal.SIGINT, signal.default_int_handler)
