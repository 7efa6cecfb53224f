"""Compiling with IREE, and running what it compiled."""

from collections.abc import Sequence
from pathlib import Path

from comparison import output_of

HOST = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=host",
]


def compile_text(text: str, *flags: str) -> str:
    return output_of(["iree-compile", "-", *HOST, *flags], text)


def run(module: Path, function: str, inputs: Sequence[Path | int], outputs: Sequence[Path]) -> None:
    given = [f"@{value}" if isinstance(value, Path) else value for value in inputs]
    command = ["iree-run-module", f"--module={module}", "--device=local-sync"]
    command += [f"--function={function}", *(f"--input={value}" for value in given)]
    output_of(command + [f"--output=@{path}" for path in outputs])
