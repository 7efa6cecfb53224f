"""ci/layers finds each kind of wrong include, in a small tree of its own."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "ci/layers"
HEADERS = [
    "oracle/include/tileproof/verify.h",
    "oracle/base/arena.h",
    "oracle/prove/rules/kernel.h",
    "oracle/prove/search/prover.h",
    "oracle/harness/pool.h",
    "oracle/cli/cli.h",
    "fuzz/campaign/target.h",
]


def check(source: str, include: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as root:
        for name, text in [
            *((header, "") for header in HEADERS),
            (source, f"#include {include}\n"),
        ]:
            Path(root, name).parent.mkdir(parents=True, exist_ok=True)
            Path(root, name).write_text(text)
        return subprocess.run([sys.executable, SCRIPT, root], capture_output=True, text=True)


class Layers(unittest.TestCase):
    def test_allows_includes_that_point_down(self) -> None:
        for source, include in [
            ("oracle/harness/a.c", '"base/arena.h"'),
            ("oracle/smt/a.c", "<z3.h>"),
            ("oracle/cli/a.c", "<tileproof/verify.h>"),
            ("oracle/cli/a.c", '"cli/cli.h"'),
            ("fuzz/campaign/a.c", '"harness/pool.h"'),
        ]:
            with self.subTest(source=source, include=include):
                self.assertEqual(check(source, include).returncode, 0)

    def test_names_each_wrong_one(self) -> None:
        for source, include in [
            ("oracle/base/a.c", '"harness/pool.h"'),
            ("oracle/base/a.c", '"../harness/pool.h"'),
            ("oracle/harness/a.c", '"campaign/target.h"'),
            ("fuzz/campaign/a.c", '"cli/cli.h"'),
            ("oracle/prove/search/a.c", "<z3.h>"),
            ("oracle/prove/search/a.c", '"prove/rules/kernel.h"'),
            ("oracle/prove/rules/a.c", '"prove/search/prover.h"'),
            ("oracle/cli/a.c", "<base/arena.h>"),
            ("kernels/a.c", '"base/arena.h"'),
            ("oracle/stray/a.c", '"base/arena.h"'),
        ]:
            with self.subTest(source=source, include=include):
                done = check(source, include)
                self.assertEqual(done.returncode, 1)
                self.assertIn(f"{source}:1: {include[1:-1]}: ", done.stdout)


if __name__ == "__main__":
    unittest.main()
