"""tabulate.py RUN PAGE: puts the figures of a whole run of ci/bench into docs/kernels.md."""

import re
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

ROW = re.compile(
    r"^(?P<kind>\S+) +(?P<shape>\S.*?) +[\d.]+ G\w+/s +"
    r"(?:(?P<share>\d+%) of (?P<limit>\w+) +)?(?P<ratio>[\d.]+) x ",
    re.MULTILINE,
)

JOBS = {
    "matmul-f32": "f32 matmul",
    "weights-f32": "f32 matmul on packed weights",
    "matmul-i8": "u8·s8 matmul, A up to 127",
    "weights-i8": "u8·s8 matmul on packed weights, A up to 127",
    "matmul-i8-255": "u8·s8 matmul, A up to 255",
    "weights-i8-255": "u8·s8 matmul on packed weights, A up to 255",
    "attention-torch": "f32 attention, beside PyTorch (heads/key heads, queries x keys x size)",
    "matmul-bf16": "bf16 matmul",
    "pack": "Pack, beside `memcpy`",
}

TYPES = {"f32": "f32", "i8": "u8·s8, A up to 127", "i8-255": "u8·s8, A up to 255"}

SHAPES = {
    "1x4096x4096": ", one token",
    "8x2304x2304": ", a few tokens",
    "64x2304x2304": ", a batch",
    "197x768x768": ", ViT",
    "128x768x3072": ", BERT",
    "12544x64x147": ", ResNet's first convolution",
    "32x32x32": "",
    "96x96x96": "",
    "1024x1024x1024": "",
}


@dataclass
class Row:
    ratio: float
    share: str


Rows = dict[str, dict[str, Row]]  # By kind, then by shape.


def read_rows(run: str) -> Rows:
    rows: Rows = {}
    for found in ROW.finditer(run):
        share = f"{found['share']}{' of memory' if found['limit'] == 'memory' else ''}"
        rows.setdefault(found["kind"], {})[found["shape"]] = Row(float(found["ratio"]), share)
    missing = [kind for kind in JOBS if kind not in rows]
    if missing:
        sys.exit(f"tabulate: the run has no ratios for {', '.join(missing)}")
    return rows


def table(heads: list[str], lines: list[list[str]]) -> str:
    head, *body = (f"| {' | '.join(cells)} |" for cells in [heads, *lines])
    return "\n".join([head, "|---" * len(heads) + "|", *body])


def summary(rows: Rows) -> str:
    lines = []
    for kind, job in JOBS.items():
        ratios = {shape: row.ratio for shape, row in rows[kind].items()}
        lowest, shape = min((ratio, shape) for shape, ratio in ratios.items())
        mean = statistics.geometric_mean(ratios.values())
        where = re.sub(" T$", ", B transposed", shape)
        lines.append([job, str(len(ratios)), f"{mean:.2f}", f"{lowest:.2f}", where])
    return table(["Job", "Rows", "Geometric mean", "Lowest", "At"], lines)


def chosen_rows(rows: Rows) -> str:
    lines = []
    for shape, use in SHAPES.items():
        cells = [shape.replace("x", " x ") + use]
        for suffix in TYPES:
            plain, packed = rows[f"matmul-{suffix}"], rows[f"weights-{suffix}"]
            forms = [plain[shape], plain.get(f"{shape} T"), packed.get(shape)]
            cells += [" / ".join(f"{r.ratio:.2f}" if r else "–" for r in forms), plain[shape].share]
        lines.append(cells)
    return table(["M x N x K", *(h for name in TYPES.values() for h in (name, "Share"))], lines)


def machine(run: str) -> str:
    def find(pattern: str) -> str:
        found = re.search(pattern, run, re.MULTILINE)
        if not found:
            sys.exit(f"tabulate: nothing in the run matches {pattern}")
        return found[1]

    cpu, load = find(r"^(.*), instruction set"), find(r"load: ([\d.]+)")
    compiler = find(r"^compiler: (.*)")
    peers = [find(rf"({name} [\d.]+)") for name in ("oneDNN", "OpenBLAS", "PyTorch")]
    mkl = find(r"Math Kernel Library Version ([\d.]+)")
    floats, octets = find(r"^peak: ([\d.]+)"), find(r"([\d.]+) in bytes")
    return (
        f"One run of `ci/bench` measured these on an {cpu} with a load average of {load}.\n"
        f"It used {compiler}, {', '.join(peers)} and MKL {mkl}.\n"
        f"The core's peaks were {floats} GFLOP/s in f32 and {octets} Gop/s in bytes."
    )


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    run, page = Path(sys.argv[1]).read_text(encoding="utf-8"), Path(sys.argv[2])
    rows, text = read_rows(run), page.read_text(encoding="utf-8")
    blocks = {"summary": summary(rows), "rows": chosen_rows(rows), "machine": machine(run)}
    for name, block in blocks.items():
        start, end = f"<!-- {name} -->\n", "<!-- end -->"
        before, _, rest = text.partition(start)
        if end not in rest:
            sys.exit(f"tabulate: {page} has no place for the {name}")
        text = f"{before}{start}\n{block}\n\n{rest[rest.index(end) :]}"
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
