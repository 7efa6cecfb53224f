"""A few shapes that stand for many, for kernels that are compiled anew for each."""

import itertools
import math
from collections.abc import Iterator

# Each is a class of size and of remainder: below, at and past the usual tiles. The earlier ones
# tell more, since 65 has both whole tiles and a tail.
SIZES = (65, 1, 31, 128, 17, 257, 2, 64, 127, 7, 16, 1025)
MOST_WORK = 1 << 21
Shape = dict[str, int]
Classes = set[tuple[tuple[str, int], ...]]


def classes_of(shape: Shape, count: int) -> Classes:
    return set(itertools.combinations(shape.items(), count))


def candidates(limits: dict[str, tuple[int, int, int]]) -> list[Shape]:
    """Within each dimension's least, greatest and multiple, the most telling first."""
    choices = []
    for least, most, multiple in limits.values():
        step = multiple or 1
        fitting = dict.fromkeys(-(-max(size, least) // step) * step for size in SIZES)
        choices.append([size for size in fitting if not most or size <= most])
    shapes = sorted(itertools.product(*choices), key=lambda s: sum(map(list.index, choices, s)))
    affordable = [sizes for sizes in shapes if math.prod(sizes) <= MOST_WORK]
    chosen = affordable or [min(shapes, key=math.prod)]
    return [dict(zip(limits, sizes, strict=True)) for sizes in chosen]


class Cover:
    """Gives next the shape with the most sizes not yet seen, and then the most new pairs."""

    def __init__(self, limits: dict[str, tuple[int, int, int]]) -> None:
        self._shapes = [(s, classes_of(s, 1), classes_of(s, 2)) for s in candidates(limits)]
        self.sizes_left: Classes = set().union(*(sizes for _, sizes, _ in self._shapes))
        self.pairs_left: Classes = set().union(*(pairs for _, _, pairs in self._shapes))

    def __iter__(self) -> Iterator[Shape]:
        while self.sizes_left or self.pairs_left:
            shape, sizes, pairs = max(
                self._shapes,
                key=lambda row: (len(row[1] & self.sizes_left), len(row[2] & self.pairs_left)),
            )
            self.sizes_left -= sizes
            self.pairs_left -= pairs
            yield shape

    def left_out(self) -> str:
        sizes = ", ".join(f"{name}={size}" for ((name, size),) in sorted(self.sizes_left))
        return f"{sizes or 'no size'}, and {len(self.pairs_left)} pairs of sizes"
