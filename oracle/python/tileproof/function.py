"""A parsed MLIR function, to run and to judge outputs by."""

import ctypes
import itertools
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from tileproof.arrays import TYPES, Array, Type, from_typed_bits, is_of_torch, to_typed_bits
from tileproof.command import TileproofError
from tileproof.native import CONSTANTS, Context, describe, library, read

BY_CODE = {CONSTANTS[kind.constant]: kind for kind in TYPES}
TypedBits = tuple[Type, Array]


@dataclass(frozen=True)
class Judgement:
    is_passed: bool
    is_faulty: bool  # Wrong, or less accurate than real implementations.
    text: str
    element_verdicts: dict[int, Array]  # For each result that has a faulty element.


def handles(getter: Any, owner: int) -> Iterator[int]:
    return itertools.takewhile(bool, (getter(owner, i) for i in itertools.count()))


def copied_out(array: int) -> TypedBits:
    kind = BY_CODE[library.tp_array_dtype(array)]
    bits = np.empty(library.tp_array_shape(array)[: library.tp_array_rank(array)], kind.raw)
    ctypes.memmove(bits.ctypes.data, library.tp_array_data(array), bits.nbytes)
    return kind, bits


class Function(ExitStack):
    def __init__(self, text: str, name: str | None = None) -> None:
        super().__init__()
        with ExitStack() as stack:
            self._context = Context()
            stack.callback(self._context.close)
            source = text.encode()
            module = stack.enter_context(
                self._context.made("module_parse", "module", b"reference", source, len(source))
            )
            found = list(handles(library.tp_module_func, module))
            if name:
                found = [f for f in found if f == library.tp_module_find(module, name.encode())]
            elif len(found) > 1:
                found = [f for f in found if not library.tp_func_is_private(f)]
            if len(found) != 1:
                raise TileproofError(f"{len(found)} functions could be meant; give `function`")
            self._func = found[0]
            self.push(stack.pop_all())

    def _copied_in(self, stack: ExitStack, arrays: Sequence[TypedBits]) -> Any:
        made = []
        for kind, bits in arrays:
            shape = (ctypes.c_int64 * bits.ndim)(*bits.shape)
            code = CONSTANTS[kind.constant]
            array = stack.enter_context(
                self._context.made("array_create", "array", code, bits.ndim, shape)
            )
            ctypes.memmove(library.tp_array_data(array), bits.tobytes(), bits.nbytes)
            made.append(array)
        return (ctypes.c_void_p * len(made))(*made), len(made)

    def run(self, inputs: Sequence[Any]) -> list[Any]:
        with ExitStack() as stack:
            arrays = self._copied_in(stack, [to_typed_bits(array) for array in inputs])
            done = stack.enter_context(
                self._context.made("run", "execution", self._func, *arrays, is_long=True)
            )
            if fault := library.tp_execution_undefined_behaviour(done):
                raise TileproofError(f"undefined behaviour: {describe(fault)}")
            results = map(copied_out, handles(library.tp_execution_result, done))
            is_torch = any(map(is_of_torch, inputs))
            return [from_typed_bits(kind, bits, is_torch) for kind, bits in results]

    def judge(self, inputs: Sequence[TypedBits], actuals: Sequence[TypedBits]) -> Judgement:
        with ExitStack() as stack:
            arrays = (*self._copied_in(stack, inputs), *self._copied_in(stack, actuals))
            report = stack.enter_context(
                self._context.made("check", "check_report", self._func, *arrays, is_long=True)
            )
            results = [
                {name: read("result_check", result, name) for name in CHECKED}
                for result in handles(library.tp_check_report_result, report)
            ]
            verdicts = {
                i: np.frombuffer(ctypes.string_at(at, bits.size), np.uint8).reshape(bits.shape)
                for i, (_, bits) in enumerate(actuals)
                if (at := results[i]["element_verdicts"])
            }
        faults = [(i, result) for i, result in enumerate(results) if result["verdict"]]
        return Judgement(
            not faults,
            bool(verdicts) or any(r["verdict"] == CONSTANTS["check_failed"] for r in results),
            "".join(f"result {i}: {r['summary']}\n{r['details']}" for i, r in faults),
            verdicts,
        )

    def examples(self, seed: int) -> list[list[TypedBits]]:
        """The sets of inputs that `tileproof inputs` would write."""
        with self._context.made(
            "example_create", "example", self._func, seed, None, 0, is_long=True
        ) as example:
            sets = []
            while example:
                sets.append([copied_out(a) for a in handles(library.tp_example_input, example)])
                example = library.tp_example_next(example)
            return sets


CHECKED = ("verdict", "summary", "details", "element_verdicts")
