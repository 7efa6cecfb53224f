"""Full disks, closed pipes, unwritable folders and odd names, for each command that they affect."""

import json
import os
import resource
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

NOBODY = 65534
WIDEN = """func.func @widen(%x: tensor<4xi8>) -> tensor<4xi32> {
  %r = arith.extsi %x : tensor<4xi8> to tensor<4xi32>
  return %r : tensor<4xi32>
}
"""
# It takes the solver to show that this is the same.
SHIFTED = WIDEN.replace(
    "%r = arith.extsi %x : tensor<4xi8> to tensor<4xi32>",
    """%wide = arith.extui %x : tensor<4xi8> to tensor<4xi32>
  %by = arith.constant dense<24> : tensor<4xi32>
  %high = arith.shli %wide, %by : tensor<4xi32>
  %r = arith.shrsi %high, %by : tensor<4xi32>""",
)
RUN = "run right.mlir --input data/input0.npy"
PRINTERS = [
    "--help",
    "ops",
    "verify right.mlir right.mlir",
    "classify --map (i,j,k)->(i,k) --map (i,j,k)->(k,j) --map (i,j,k)->(i,j)",
    "layout --target x86_64 --types f32,f32,f32 --einsum mk,kn->mn",
    RUN,
    "check right.mlir --input data/input0.npy --actual data/expected0.npy",
    "inputs right.mlir --out data",
    "gate right.mlir -- ./mock-opt",
    "fuzz --count 1 -- ./mock-opt",
]
# Each of these writes into the folder `out`.
WRITERS = [
    "verify right.mlir wrong.mlir --save out",
    "verify right.mlir shifted.mlir --dump-smt out",
    f"{RUN} --output out/old",
    "inputs right.mlir --out out",
    "gate right.mlir --junit out/old -- ./mock-opt",
    "gate right.mlir --baseline out/gate.json --update-baseline -- ./mock-opt",
    "gate right.mlir --out out -- ./mock-opt --unsign",
    "fuzz --count 1 --out out -- ./mock-opt",
    "reduce right.mlir --out out/small -- ./mock-opt --unsign",
]
ODD = "a \"b\" 'c' <d>&%s$(e)`f`\\\t\x01\x1b\né"


class Outputs(unittest.TestCase):
    def setUp(self) -> None:
        holder = tempfile.TemporaryDirectory()
        self.addCleanup(holder.cleanup)
        self.folder = Path(holder.name)
        self.folder.chmod(0o755)
        # Copies, which another user can run wherever the build is.
        shutil.copy(os.environ["TILEPROOF"], self.folder)
        shutil.copy(os.environ["MOCK_OPT"], self.folder)
        (self.folder / "right.mlir").write_text(WIDEN)
        (self.folder / "shifted.mlir").write_text(SHIFTED)
        (self.folder / "wrong.mlir").write_text(WIDEN.replace("extsi", "extui"))
        (self.folder / "out").mkdir()
        (self.folder / "out/old").write_text("old")
        self.assertEqual(self.tileproof("inputs right.mlir --out data").returncode, 0)

    def tileproof(self, line: str | list[str], **how: Any) -> subprocess.CompletedProcess[bytes]:
        words = line.split() if isinstance(line, str) else line
        how.setdefault("stdout", subprocess.PIPE)
        return subprocess.run(
            ["./tileproof", *words], cwd=self.folder, stderr=subprocess.PIPE, check=False, **how
        )

    def assert_reports(self, done: subprocess.CompletedProcess[bytes], cause: bytes) -> None:
        # A refutation takes precedence over the failure to save it.
        is_refuted = "--unsign" in done.args or "wrong.mlir" in done.args
        self.assertIn(done.returncode, (1, 2) if is_refuted else (2,), done.stderr)
        self.assertIn(cause, done.stderr + (done.stdout or b""))
        left = {p.name: p.read_bytes() for p in (self.folder / "out").rglob("*") if p.is_file()}
        self.assertEqual(left, {"old": b"old"})

    def test_standard_output_on_a_full_disk(self) -> None:
        for line in PRINTERS:
            with self.subTest(line), open("/dev/full", "wb") as full:
                self.assert_reports(self.tileproof(line, stdout=full), b"No space left")

    def test_a_closed_pipe(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for line in PRINTERS:
            with self.subTest(line):
                words = line.split()
                words.insert(1, "--json")
                self.assert_reports(self.tileproof(words, stdout=writer), b"Broken pipe")

    def test_a_write_that_stops_halfway(self) -> None:
        def limit_files() -> None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

        for line in WRITERS:
            with self.subTest(line):
                done = self.tileproof(line, preexec_fn=limit_files)
                self.assert_reports(done, b"File too large")

    def test_an_unwritable_folder(self) -> None:
        (self.folder / "out").chmod(0o555)
        self.addCleanup((self.folder / "out").chmod, 0o755)
        user = NOBODY if os.geteuid() == 0 else None
        for line in WRITERS:
            with self.subTest(line):
                self.assert_reports(self.tileproof(line, user=user), b"Permission denied")

    def write_odd_pair(self, name: str) -> tuple[str, str]:
        symbol = "".join(f"\\{byte:02X}" for byte in os.fsencode(f"../{name}"))
        before, after = f"{name}.mlir", f"{name} 2.mlir"
        (self.folder / before).write_text(WIDEN.replace("@widen", f'@"{symbol}"'))
        (self.folder / after).write_text((self.folder / before).read_text().replace("tsi", "tui"))
        return before, after

    def test_odd_names_in_json_and_in_the_replay_command(self) -> None:
        before, after = self.write_odd_pair(ODD)
        present = set(self.folder.iterdir())
        done = self.tileproof(["verify", "--json", before, after, "--save", f"out/{ODD}"])
        (function,) = json.loads(done.stdout)["functions"]
        self.assertEqual(function["name"], f"../{ODD}")
        self.assertEqual(set(self.folder.iterdir()), present)
        self.assertEqual({path.name for path in (self.folder / "out").iterdir()}, {"old", ODD})
        program, *words = shlex.split(function["saved"]["replay"])
        self.assertEqual(program, "tileproof")
        self.assertEqual(self.tileproof(words).returncode, 0)

    def test_bytes_that_are_not_utf_8(self) -> None:
        name = os.fsdecode(b"\xff\xc3") + ODD
        before, after = self.write_odd_pair(name)
        for words in (
            ["verify", before, after, "--save", f"out/{name}"],
            ["verify", before, f"missing {name}"],
            ["classify", before],
            ["inputs", before, "--out", f"out/{name}"],
            ["run", before, "--input", "data/input0.npy", "--output", f"out/{name}.npy"],
            ["check", before, "--input", "data/input0.npy", "--actual", f"out/{name}.npy"],
            ["gate", before, "--out", f"out/{name}", "--", "./mock-opt", "--unsign"],
            ["reduce", before, "--out", f"out/{name}/small", "--", "./mock-opt", "--unsign"],
            ["fuzz", "--count", "1", "--out", f"out/{name}", "--", "./mock-opt"],
            ["test", "--lib", name, "--abi", "cblas_sgemm"],
        ):
            with self.subTest(words[0]):
                done = self.tileproof([words[0], "--json", *words[1:]])
                report = json.loads(done.stdout.decode("utf-8"))
                self.assertGreater(len(report), 2, "a string that JSON refused took the rest along")

    def test_odd_names_in_xml_annotations_and_baselines(self) -> None:
        before, _ = self.write_odd_pair(os.fsdecode(b"\xff") + ODD + "\n::warning::x")
        compiler = ["--", "./mock-opt", "--unsign"]
        done = self.tileproof(["gate", before, "--github", "--junit", "out/old", *compiler])
        commands = [line for line in done.stdout.splitlines() if line.lstrip().startswith(b"::")]
        self.assertEqual([line.split()[0] for line in commands], [b"::error"])
        ((case,),) = ElementTree.parse(self.folder / "out/old").getroot()
        self.assertIn("<d>&", case.attrib["name"])

        gate = ["gate", before, "--baseline", "gate.json"]
        self.tileproof([*gate, "--update-baseline", *compiler])
        self.assertEqual(self.tileproof([*gate, *compiler]).returncode, 0)


if __name__ == "__main__":
    unittest.main()
