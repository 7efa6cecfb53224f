"""Any kernel against a reference in MLIR, on the user's inputs and on hostile ones like them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from tileproof.arrays import Array, Type, like, to_typed_bits
from tileproof.command import TileproofError
from tileproof.function import Function, TypedBits

# From standard normal numbers. Each aims at a fault that uniform inputs hide.
HOSTILE: dict[str, Callable[[Array], Array]] = {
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


def stored(values: Array, kind: Type) -> Array:
    if kind.name == "bfloat16":  # Which needs no ml_dtypes this way.
        return np.asarray(values.astype(np.float32).view(np.int32) >> 16).astype(kind.raw)
    return values.astype(kind.in_numpy).view(kind.raw)


def input_sets(
    function: Function, given: list[TypedBits], seed: int
) -> Iterator[tuple[str, list[TypedBits]]]:
    """Integers and scalars keep their values, since they may be indices or an epsilon."""
    random = np.random.default_rng(seed)
    varied = [i for i, (kind, bits) in enumerate(given) if "float" in kind.name and bits.ndim]
    yield "the inputs given", given
    for name, shaper in HOSTILE.items():
        for chosen in [varied[:1], varied] if len(varied) > 1 else [varied]:
            inputs = list(given)
            for i in chosen:
                kind, bits = given[i]
                inputs[i] = (
                    kind,
                    stored(shaper(np.asarray(random.standard_normal(bits.shape))), kind),
                )
            yield f"{name} in arguments {chosen}", inputs
    try:
        examples = function.examples(seed)
    except TileproofError:
        return
    for inputs in examples:
        if [bits.shape for _, bits in inputs] == [bits.shape for _, bits in given]:
            yield "the data of `tileproof inputs`", inputs


def find_fault(
    function: Function, kernel: Callable[..., Any], examples: Sequence[Any], seed: int
) -> str | None:
    """Hostile inputs on which the reference is undefined, or has no bound, say nothing."""
    given = [(kind, bits.copy()) for kind, bits in map(to_typed_bits, examples)]
    for name, inputs in input_sets(function, given, seed):
        arguments = [
            like(bits, kind, model) for (kind, bits), model in zip(inputs, examples, strict=True)
        ]
        with np.errstate(all="ignore"):
            results = kernel(*arguments)
        for position, ((_, bits), argument) in enumerate(zip(inputs, arguments, strict=True)):
            if not np.array_equal(bits, to_typed_bits(argument)[1]):
                return f"on {name}, the kernel changes its argument {position}"
        actuals = [
            to_typed_bits(r) for r in (results if isinstance(results, tuple | list) else [results])
        ]
        try:
            judgement = function.judge(inputs, actuals)
        except TileproofError:
            if inputs is given:
                raise
            continue
        if judgement.is_faulty or (inputs is given and not judgement.is_passed):
            return f"on {name} (seed {seed}):\n{judgement.text}"
    return None
