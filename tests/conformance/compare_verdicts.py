"""compare_verdicts.py [GROUP...]: reprints each pair, and compares the verdicts."""

import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TILEPROOF = Path(os.environ["TILEPROOF_BUILD"], "tileproof")
SIDES = ("before.mlir", "after.mlir")
PRINTERS = ("--mlir-print-op-generic", "--mlir-print-debuginfo")


def reprinted(path: Path, flag: str) -> bytes:
    for program in ("mlir-opt-22", "mlir-opt-19"):
        done = subprocess.run([program, flag, path], capture_output=True, check=False)
        if done.returncode == 0:
            return done.stdout
    return b""


def verify(folder: Path, *options: str | Path) -> int:
    command = [TILEPROOF, "verify", *(folder / side for side in SIDES), *options]
    return subprocess.run(command, capture_output=True, check=False).returncode


def check(pair: Path) -> list[str]:
    expected = 0 if re.search("^expect: equal", (pair / "about.txt").read_text(), re.M) else 1
    spellings = {flag: [reprinted(pair / side, flag) for side in SIDES] for flag in PRINTERS}
    spellings["CRLF"] = [(pair / side).read_bytes().replace(b"\n", b"\r\n") for side in SIDES]
    outcomes = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for spelling, texts in spellings.items():
            for side, text in zip(SIDES, texts, strict=True):
                (scratch / side).write_bytes(text)
            if not all(texts):
                outcomes.append("skipped, as MLIR rejects the pair")
            elif verify(scratch, "--timeout", "100") == expected:
                outcomes.append("same verdict")
            else:
                outcomes.append(f"WRONG: {pair} with {spelling}")
    return outcomes


def main() -> int:
    groups = list(map(Path, sys.argv[1:]))
    groups = groups or [
        group
        for group in Path("corpus/pairs").iterdir()
        if not group.name.startswith(("iree", "tosa", "large", "layers"))
    ]
    pairs = sorted(about.parent for group in groups for about in group.glob("*/about.txt"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = Counter(outcome for found in pool.map(check, pairs) for outcome in found)
    for outcome, count in sorted(counts.items()):
        print(f"{count:5} {outcome}")
    is_wrong = any(outcome.startswith("WRONG") for outcome in counts)
    return int(is_wrong or not counts["same verdict"])


if __name__ == "__main__":
    sys.exit(main())
