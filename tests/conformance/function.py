"""Building an MLIR function together with seeded random inputs for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import ml_dtypes
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

DTYPES: dict[str, Any] = {
    "i1": np.bool_,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "index": np.int64,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": np.float32,
    "f64": np.float64,
}


def is_float(element: str) -> bool:
    return element.startswith(("f", "bf"))


def bits_of(array: Array) -> Array:
    return array.view(f"u{array.itemsize}")


def shaped(kind: str, shape: Sequence[int | str], element: str) -> str:
    return f"{kind}<{''.join(f'{size}x' for size in shape)}{element}>"


def tensor(shape: Sequence[int | str], element: str = "f32") -> str:
    return shaped("tensor", shape, element)


def vector(shape: Sequence[int | str], element: str = "f32") -> str:
    return shaped("vector", shape, element)


def join(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


def affine_map(dims: str, results: str) -> str:
    """From "ijk" and "i, j + k"."""
    return f"affine_map<({join(dims)}) -> ({results})>"


@dataclass(frozen=True)
class Value:
    name: str
    type: str

    def __str__(self) -> str:
        return self.name

    @property
    def shape(self) -> list[str]:
        return re.findall(r"(?<=[<x])(\d+|\?)(?=x)", self.type)

    @property
    def element(self) -> str:
        return re.sub(r"^\w+<((\d+|\?)x)*|>$", "", self.type)


def typed(*values: Value) -> str:
    return f"{join(values)} : {join([value.type for value in values])}"


def whole(value: Value) -> str:
    return f"{{in_bounds = [{join(['true'] * len(value.shape))}]}}"


@dataclass
class Function:
    """One case. `release` is the MLIR whose spelling it has and whose lowering is the reference."""

    name: str
    rng: np.random.Generator
    release: int = 22
    # How far a float result may be from the reference, in units of its type's epsilon.
    relative_tolerance: float = 0
    absolute_tolerance: float = 0
    signed_zeros: bool = False
    # What the reference is given in place of text that it cannot lower.
    stand_ins: dict[str, str] = field(default_factory=dict)
    callees: str = ""
    # Globals that it writes, whose contents tileproof gives after the results.
    written_globals: int = 0
    arguments: list[tuple[Value, Array]] = field(default_factory=list)
    results: list[Value] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    def size(self, low: int = 1, high: int = 5) -> int:
        return int(self.rng.integers(low, high + 1))

    def sizes(self, rank: int, low: int = 1, high: int = 5) -> list[int]:
        return [self.size(low, high) for _ in range(rank)]

    def order(self, rank: int) -> list[int]:
        return [int(d) for d in self.rng.permutation(rank)]

    def pick(self, *choices: str) -> str:
        return choices[self.size(0, len(choices) - 1)]

    def data(self, shape: Sequence[int], element: str) -> Array:
        """Any integers; floats that are small whole numbers, so sums are exact in any order."""
        if element == "i1":
            return self.rng.random(shape) < 0.6
        if is_float(element) or element == "index":
            return np.asarray(self.rng.integers(-4, 5, shape))
        limits = np.iinfo(DTYPES[element])
        return np.asarray(self.rng.integers(limits.min, limits.max, shape, endpoint=True))

    def argument(self, type_: str, data: ArrayLike) -> Value:
        value = Value(f"%arg{len(self.arguments)}", type_)
        self.arguments.append((value, np.asarray(data).astype(DTYPES[value.element])))
        return value

    def index(self, value: int) -> Value:
        """Known only at run time."""
        return self.argument("index", value)

    def scalar(self, element: str = "f32") -> Value:
        return self.argument(element, self.data([], element))

    def tensor(self, shape: Sequence[int], element: str = "f32", dynamic: bool = False) -> Value:
        type_ = tensor(["?"] * len(shape) if dynamic else shape, element)
        return self.argument(type_, self.data(shape, element))

    def vector(self, shape: Sequence[int], element: str = "f32") -> Value:
        return self.load(self.tensor(shape, element))

    def load(self, source: Value) -> Value:
        """A static tensor as a vector. Masks go through i8: MLIR packs a vector's i1 as bits."""
        if source.element == "i1":
            return self.convert("trunci", self.load(self.convert("extui", source, "i8")), "i1")
        type_ = vector(source.shape, source.element)
        padding = self.constant("0.0" if is_float(source.element) else 0, source.element)
        read = (
            f"{source}[{self.origin(source)}], {padding} {whole(source)} : {source.type}, {type_}"
        )
        return self.op(f"vector.transfer_read {read}", type_)

    def origin(self, value: Value) -> str:
        return join([self.constant(0)] * len(value.shape))

    def op(self, text: str, type_: str) -> Value:
        return self.ops(text, [type_])[0]

    def ops(self, text: str, types: Sequence[str]) -> list[Value]:
        values = [Value(f"%v{len(self.lines)}_{i}", type_) for i, type_ in enumerate(types)]
        self.lines.append(f"{join(values)} = {text}")
        return values

    def constant(self, value: object, type_: str = "index") -> Value:
        return self.op(f"arith.constant {value} : {type_}", type_)

    def empty(self, shape: Sequence[int | str], element: str = "f32") -> Value:
        return self.op(f"tensor.empty() : {tensor(shape, element)}", tensor(shape, element))

    def convert(self, op: str, value: Value, element: str) -> Value:
        type_ = element.join(value.type.rsplit(value.element, 1))
        return self.op(f"arith.{op} {typed(value)} to {type_}", type_)

    def give(self, text: str, type_: str) -> None:
        self.returns(self.op(text, type_))

    def returns(self, *values: Value) -> None:
        """Vectors and scalars are returned as tensors."""
        for value in values:
            type_ = tensor(value.shape, value.element)
            if value.type.startswith("tensor"):
                self.results.append(value)
            elif not value.type.startswith("vector"):
                self.give(f"tensor.from_elements {value} : {type_}", type_)
            elif value.element == "i1":
                self.returns(self.convert("extui", value, "i8"))
            else:
                target = f"{self.empty(value.shape, value.element)}[{self.origin(value)}]"
                write = f"{value}, {target} {whole(value)} : {value.type}, {type_}"
                self.give(f"vector.transfer_write {write}", type_)

    def signature(self) -> str:
        inputs = join([value.type for value, _ in self.arguments])
        return f"({inputs}) -> ({join([value.type for value in self.results])})"

    def text(self) -> str:
        inputs = join([f"{value}: {value.type}" for value, _ in self.arguments])
        outputs = join([value.type for value in self.results])
        body = "\n  ".join([*self.lines, f"return {typed(*self.results)}"])
        return f"{self.callees}func.func @{self.name}({inputs}) -> ({outputs}) {{\n  {body}\n}}\n"

    def reference_text(self) -> str:
        return self.with_stand_ins(self.text())

    def with_stand_ins(self, text: str) -> str:
        for original, stand_in in self.stand_ins.items():
            text = text.replace(original, stand_in)
        return text


Case = TypeVar("Case", bound=Function)


class Suite:
    """Each case has a generator of its own, so adding one leaves the others' inputs alone."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.functions: list[Function] = []

    def case(self, title: str, release: int = 22) -> Function:
        return self.case_of(Function, title, release)

    def case_of(self, kind: type[Case], title: str, release: int = 22) -> Case:
        stem = re.sub(r"\W+", "_", title)
        repeat = sum(f.name.rpartition("_")[0] == stem for f in self.functions)
        name = f"{stem}_{repeat}"
        function = kind(name, np.random.default_rng([self.seed, *name.encode()]), release)
        self.functions.append(function)
        return function
