"""A page that shows which outputs are wrong."""

import html
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tileproof.arrays import Array

# Where several outputs share a cell, the last of these that any has is drawn.
KINDS = {
    "right": "#dfe7ee",
    "inaccurate": "#e69f00",
    "wrong": "#d62728",
    "wrongly 0": "#1b1b1b",
    "wrongly NaN or infinite": "#7b2fbe",
}
RIGHT, INACCURATE, WRONG, ZERO, NOT_FINITE = range(len(KINDS))
MOST_PANELS, MOST_RUNS_NAMED, MOST_CELLS = 4, 4, 256
# In pixels.
WIDTH, HEIGHT, LEAST_SIDE, LARGEST_CELL, LEFT, TOP, LABEL_ROOM = 880, 380, 120, 24, 52, 22, 40
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width"><title>tileproof: {title}</title>
<style>
body {{ font: 15px/1.4 system-ui, sans-serif; max-width: 64em; margin: 1.5em auto; padding: 0 1em }}
h1 {{ font-size: 1.35em }} h2 {{ font-size: 1.05em; margin: 1.4em 0 0 }} p {{ margin: .2em 0 }}
figure {{ display: inline-block; margin: .4em 0; max-width: 100% }}
figcaption {{ margin-left: {left}px; color: #555 }}
svg {{ max-width: 100%; height: auto; font-size: 11px }} text {{ fill: #555 }}
i {{ display: inline-block; width: .9em; height: .9em; margin: 0 .3em -.1em 1em }}
pre {{ white-space: pre-wrap; font-size: 13px; background: #f5f5f5; padding: 1em }}
</style><h1>{title}</h1>{pictures}<h2>Report</h2><pre>{text}</pre></html>
"""


@dataclass(frozen=True)
class Picture:
    caption: str
    marks: Array  # One of RIGHT to NOT_FINITE for each output.


def marks_of(is_wrong: Array, actual: Array, is_inaccurate: Array | bool = False) -> Array:
    conditions = [
        is_wrong & ~np.isfinite(actual),
        is_wrong & (actual == 0),
        is_wrong,
        is_inaccurate,
    ]
    return np.select(conditions, [NOT_FINITE, ZERO, WRONG, INACCURATE]).astype(np.uint8)


def runs_of(flags: Array) -> list[tuple[int, int]]:
    """The start and the end of each stretch of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def name_lines(is_hit: Any, lines: str) -> str:
    runs = runs_of(is_hit)
    if is_hit.all():
        return f"all {lines}"
    if len(runs) > MOST_RUNS_NAMED:
        return f"{is_hit.sum()} {lines} from {runs[0][0]} to {runs[-1][1] - 1}"
    spans = (f"{start}–{end - 1}" if end > start + 1 else f"{start}" for start, end in runs)
    return f"{lines if is_hit.sum() > 1 else lines[:-1]} {', '.join(spans)}"


def pooled(marks: Array, axis: int) -> Array:
    """At most MOST_CELLS along the axis, of a power of two outputs each, so that tiles line up."""
    step = 1 << math.ceil(math.log2(max(marks.shape[axis] / MOST_CELLS, 1)))
    return np.maximum.reduceat(marks, np.arange(0, marks.shape[axis], step), axis)


def ticks(count: int, pixels: float) -> Iterator[tuple[int, float]]:
    """Multiples of a power of two, which is where tiles start."""
    step = 1 << math.ceil(math.log2(max(count * LABEL_ROOM / pixels, 1)))
    return ((at, round(at * pixels / count, 1)) for at in range(0, count, step))


def draw(marks: Array, room: int) -> str:
    """A matrix as SVG. Its cells are square, unless that would leave a sliver."""
    rows, columns = marks.shape
    cell = min(room / columns, HEIGHT / rows, LARGEST_CELL)
    width, height = (
        round(max(n * cell, min(n * LARGEST_CELL, LEAST_SIDE))) for n in (columns, rows)
    )
    cells = pooled(pooled(marks, 0), 1)
    paths = ""
    for kind, (name, colour) in enumerate(KINDS.items()):
        outline = "".join(
            f"M{start} {row}H{end}v1H{start}z"
            for row, line in enumerate(cells)
            for start, end in runs_of(line == kind)
        )
        paths += f'<path fill="{colour}" d="{outline}"><title>{name}</title></path>' * bool(outline)
    grid = labels = ""
    for at, x in ticks(columns, width):
        grid += f"M{x} -5V{height}"
        labels += f'<text x="{x + 2}" y="-5">{at}</text>'
    for at, y in ticks(rows, height):
        grid += f"M-5 {y}H{width}"
        labels += f'<text x="-7" y="{y + 10}" text-anchor="end">{at}</text>'
    outer = LEFT + width + LABEL_ROOM // 2, TOP + height + 10
    return (
        f'<svg role="img" width="{outer[0]}" height="{outer[1]}"'
        f' viewBox="{-LEFT} {-TOP} {outer[0]} {outer[1]}">'
        f'<g transform="scale({width / cells.shape[1]} {height / len(cells)})"'
        f' shape-rendering="crispEdges">{paths}</g>'
        f'<path d="{grid}" stroke="#6b7c8c" stroke-opacity=".45" fill="none"/>{labels}</svg>'
    )


def section(picture: Picture) -> str:
    """The last two dimensions are drawn, for the first few matrices that have a fault."""
    marks = np.atleast_2d(picture.marks)
    is_hit, outer = marks > 0, tuple(range(marks.ndim - 2))
    faulty = np.argwhere(is_hit.any((-2, -1)))
    places = [
        name_lines(is_hit.any((*outer, -1)), "rows"),
        name_lines(is_hit.any((*outer, -2)), "columns"),
    ]
    matrices = math.prod(marks.shape[:-2])
    places += [f"{len(faulty)} of {matrices} matrices"] * (matrices > 1)
    legend = "".join(
        f'<i style="background: {colour}"></i>{name}'
        for name, colour in itertools.compress(KINDS.items(), np.bincount(marks.ravel()))
    )
    figures = "".join(
        "<figure>"
        + f"<figcaption>{index.tolist()}</figcaption>" * (matrices > 1)
        + draw(marks[tuple(index)], WIDTH if len(faulty) == 1 else WIDTH // 2 - LEFT)
        + "</figure>"
        for index in faulty[:MOST_PANELS]
    )
    shape = " × ".join(map(str, marks.shape[-2:] if matrices == 1 else marks.shape))
    return (
        f"<h2>{html.escape(picture.caption)}</h2><p>{is_hit.sum()} of {shape} outputs, in"
        f" <b>{'; '.join(places)}</b>{legend}</p>{figures}"
    )


def page(title: str, pictures: Sequence[Picture], text: str) -> str:
    drawn = "".join(map(section, pictures))
    return PAGE.format(title=html.escape(title), pictures=drawn, text=html.escape(text), left=LEFT)
