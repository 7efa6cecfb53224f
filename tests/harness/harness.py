"""What the tests of gate, fuzz and reduce share. $TILEPROOF and $MOCK_OPT name the programs."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

TILEPROOF = os.environ["TILEPROOF"]
MOCK = [os.environ["MOCK_OPT"]]


def widening(name: str = "widen") -> str:
    """A function that --unsign gets wrong."""
    return f"""func.func @{name}(%x: tensor<4xi8>) -> tensor<4xi32> {{
  %r = arith.extsi %x : tensor<4xi8> to tensor<4xi32>
  return %r : tensor<4xi32>
}}
"""


def adding(name: str = "add") -> str:
    """A function that --subtract gets wrong, and --commute and --hide change."""
    return f"""func.func @{name}(%x: tensor<4xi32>, %y: tensor<4xi32>) -> tensor<4xi32> {{
  %r = arith.addi %x, %y : tensor<4xi32>
  return %r : tensor<4xi32>
}}
"""


class CommandTest(unittest.TestCase):
    """Runs tileproof in an empty folder, and checks that it leaves no temporary file."""

    def setUp(self) -> None:
        holder = tempfile.TemporaryDirectory()
        self.addCleanup(holder.cleanup)
        self.folder, self.temporary = (
            Path(holder.name, "work"),
            Path(holder.name, "tmp"),
        )
        self.folder.mkdir()
        self.temporary.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.temporary)}

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def tileproof(
        self, status: int, *words: str | Path, piped: str = ""
    ) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [TILEPROOF, *words],
            cwd=self.folder,
            env=self.environment,
            input=piped,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertEqual(list(self.temporary.iterdir()), [])
        return done

    def json(self, status: int, command: str, *words: str | Path) -> Any:
        return json.loads(self.tileproof(status, command, "--json", *words).stdout)

    def about(self, finding: str | Path) -> dict[str, str]:
        lines = (self.folder / finding / "about.txt").read_text().splitlines()
        return dict(line.split(": ", 1) for line in lines)

    def assert_refuted_pair(self, finding: str | Path) -> None:
        self.assertEqual(self.about(finding)["expect"], "differ")
        self.assertEqual(self.about(finding)["format"], "1")
        self.tileproof(1, "verify", Path(finding, "before.mlir"), Path(finding, "after.mlir"))
