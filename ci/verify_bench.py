"""Times `tileproof verify` on pair folders. Each figure is the least CPU time of three runs."""

import os
import statistics
import subprocess
import sys
from pathlib import Path


def measure(*command: str | Path) -> tuple[float, int, int]:
    """Seconds, megabytes and exit status."""
    runs = []
    for _ in range(3):
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        runs.append((usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, child.returncode))
    return min(runs)


def main() -> None:
    ours, theirs = [], []
    corpus = [*sorted(Path("corpus/pairs").iterdir()), Path("corpus/slow")]
    for group in list(map(Path, sys.argv[1:])) or corpus:
        for after in sorted(group.glob("*/after.mlir")):
            before = after.with_name("before.mlir")
            seconds, megabytes, status = measure("build/tileproof", "verify", before, after)
            if group.name.startswith(("large", "slow")):
                print(f"{after.parent}: {seconds:.2f} s, {megabytes} MB, status {status}")
            printing, _, failure = measure("mlir-opt-22", after)
            if not failure:
                ours.append(seconds)
                theirs.append(printing)
    verifying, printing = statistics.median(ours), statistics.median(theirs)
    print(f"median of {len(ours)} pairs: verify {verifying * 1000:.0f} ms, ", end="")
    print(f"mlir-opt-22 {printing * 1000:.0f} ms, ratio {verifying / printing:.2f}")


if __name__ == "__main__":
    main()
