"""Any kernel against a reference, on the user's inputs and on hostile ones like them."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from tileproof.arrays import Array, Type, is_of_torch, span_of, to_floats, to_typed_bits, typed_view
from tileproof.command import TileproofError
from tileproof.findings import Fault, SweepReport
from tileproof.function import Function, Judgement, TypedBits
from tileproof.native import CONSTANTS
from tileproof.padded import NAN_MARKER, Padded, StrayWrite
from tileproof.picture import Picture, marks_of
from tileproof.sweep import describe_exception

# From standard normal numbers. Each aims at a fault that uniform inputs hide.
HOSTILE: dict[str, Callable[[Any], Array]] = {
    "other normal numbers": lambda x: x,
    "numbers of one sign": np.abs,
    "small numbers": lambda x: x / 1024,
    "large numbers": lambda x: x * 64,
    "numbers far above 0": lambda x: x + 128,
    "numbers far below 0": lambda x: x - 128,
    "equal numbers": lambda x: np.full_like(x, 0.1),
    "zeros": np.zeros_like,
    "a few outliers": lambda x: np.where(np.abs(x) > 2.5, 100 * x, x),
}
GIVEN = "the inputs given"


class Misbehaviour(Exception):
    """A fault of the kernel other than a wrong result."""


class Argument:
    """New values in the library, on the device and with the strides of an example."""

    def __init__(self, position: int, kind: Type, bits: Array, example: Any) -> None:
        is_torch = is_of_torch(example)
        steps = to_typed_bits(example)[1].strides
        strides = example.stride() if is_torch else [abs(s) // bits.itemsize for s in steps]
        self._name = f"argument {position}"
        self._bytes = bytearray(NAN_MARKER) * (span_of(bits.shape, strides) * bits.itemsize)
        flips: Any = (*(slice(None, None, -1 if step < 0 else 1) for step in steps), ...)
        in_bytes = [stride * bits.itemsize for stride in strides]
        held: Array = np.ndarray(bits.shape, kind.raw, self._bytes, 0, in_bytes)[flips]
        held[...] = bits
        self.held: TypedBits = kind, held  # Elements with a stride of 0 have become equal.
        self._copy = Padded(self._name, self._bytes, 0, example.device if is_torch else None)
        view = typed_view(self._copy.flat, kind, bits.shape, strides, is_torch)
        self.array = view if is_torch else view[flips]

    def expect_unchanged(self) -> None:
        if self._bytes != self._copy.contents():
            raise Misbehaviour(f"the kernel changes its {self._name}")


def stored(values: Array, kind: Type) -> Array:
    if kind.name == "bfloat16":  # Which needs no ml_dtypes this way.
        return np.asarray(values.astype(np.float32).view(np.int32) >> 16).astype(kind.raw)
    with np.errstate(all="ignore"):
        return values.astype(kind.in_numpy).view(kind.raw)


def input_sets(
    function: Function, given: list[TypedBits], seed: int
) -> Iterator[tuple[str, list[TypedBits]]]:
    """Integers and scalars keep their values, since they may be indices or an epsilon."""
    random = np.random.default_rng(seed)
    varied = [i for i, (kind, bits) in enumerate(given) if "float" in kind.name and bits.ndim]
    yield GIVEN, given
    for name, shaper in HOSTILE.items():
        for chosen in [varied[:1], varied][: len(varied)]:
            inputs = list(given)
            for i in chosen:
                kind, bits = given[i]
                inputs[i] = kind, stored(shaper(random.standard_normal(bits.shape)), kind)
            yield f"{name} in arguments {chosen}", inputs
    try:
        examples = function.examples(seed)
    except TileproofError:
        return
    for inputs in examples:
        if [bits.shape for _, bits in inputs] == [bits.shape for _, bits in given]:
            alike = [(kind, bits) for (kind, _), (_, bits) in zip(given, inputs, strict=True)]
            keeps = [i not in varied and bool(varied) for i in range(len(given))]
            yield (
                "the data of `tileproof inputs`",
                [given[i] if keeps[i] else alike[i] for i in range(len(given))],
            )


def results_of(kernel: Callable[..., Any], arguments: Sequence[Argument]) -> list[TypedBits]:
    try:
        with np.errstate(all="ignore"):
            results = kernel(*(argument.array for argument in arguments))
        listed = results if isinstance(results, tuple | list) else [results]
        actuals = [to_typed_bits(result) for result in listed]
    except Exception as error:
        raise Misbehaviour(describe_exception(error)) from None
    for argument in arguments:
        argument.expect_unchanged()
    return actuals


def pictures_of(judgement: Judgement, actuals: Sequence[TypedBits]) -> list[Picture]:
    pictures = []
    for position, verdicts in judgement.element_verdicts.items():
        is_wrong, is_inaccurate = (
            verdicts == CONSTANTS[name] for name in ("check_failed", "check_inconclusive")
        )
        marks = marks_of(is_wrong, to_floats(*actuals[position]), is_inaccurate)
        pictures.append(Picture(f"Result {position}", marks))
    return pictures


def failure(name: str, text: str, replay: str, pictures: Sequence[Picture] = ()) -> SweepReport:
    evidence, _, details = text.partition("\n")
    report = f"fault found: {evidence}\n{details}  inputs    {name}\n  replay    {replay}\n"
    fault = Fault(evidence, f"on {name}, {evidence}", name, replay)
    return SweepReport(report, faults=[fault], pictures=list(pictures))


def match(
    function: Function,
    kernel: Callable[..., Any],
    examples: Sequence[Any],
    seed: int,
    replay: str | None,
) -> SweepReport:
    """Hostile inputs on which the reference is undefined, or has no bound, say nothing.

    A replay runs the given inputs first too, since a fault may need an earlier call.
    """
    only = None
    if replay:
        if not (line := re.fullmatch(r"v1,inputs=(\d+),seed=(\d+)", replay)):
            raise TileproofError(f"{replay!r} is no replay line of assert_matches")
        only, seed = int(line[1]), int(line[2])
    given = [(kind, bits.copy()) for kind, bits in map(to_typed_bits, examples)]
    judged, unjudged = 0, []
    for number, (name, inputs) in enumerate(input_sets(function, given, seed)):
        if only is not None and number not in (0, only):
            continue
        replay = f"v1,inputs={number},seed={seed}"
        arguments = [Argument(i, *inputs[i], example) for i, example in enumerate(examples)]
        try:
            actuals = results_of(kernel, arguments)
        except (Misbehaviour, StrayWrite) as error:
            return failure(name, str(error), replay)
        try:
            judgement = function.judge([argument.held for argument in arguments], actuals)
        except TileproofError:
            if name == GIVEN:
                raise
            unjudged.append(name)
            continue
        if judgement.is_faulty or (name == GIVEN and not judgement.is_passed):
            return failure(name, judgement.text, replay, pictures_of(judgement, actuals))
        judged += judgement.is_passed
        unjudged += [name] * (not judgement.is_passed)
    left_out = f"no telling on {'; '.join(unjudged)}" if unjudged else ""
    text = f"passed\n  ran       {judged} sets of inputs, seed {seed}\n"
    return SweepReport(text + f"  left out  {left_out}\n" * bool(left_out), judged, [], left_out)
