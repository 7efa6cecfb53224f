"""The jobs that run in the `tileproof` command, so that Ctrl-C ends them and Z3 stays apart."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from tileproof.settings import NATIVE

VERDICTS = ("passed", "failed", "bad-input", "tested", "unsupported", "undecided")
# Writes any files into a folder, and gives the command's arguments.
Arguments = Callable[[Path], list[str]]


class TileproofError(Exception):
    """Bad input, or something that tileproof cannot do. It is never a verdict."""


def main() -> None:
    os.execv(NATIVE / "tileproof", ["tileproof", *sys.argv[1:]])


def execute(arguments: Arguments, cwd: str, *more: str) -> subprocess.CompletedProcess[str]:
    """Files that were written for the command are shown by their names alone."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(NATIVE / "tileproof"), *arguments(Path(folder)), *more]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, errors="replace")
    done.stdout, done.stderr = (s.replace(folder + os.sep, "") for s in (done.stdout, done.stderr))
    return done


def parse(done: subprocess.CompletedProcess[str]) -> Any:
    data = json.loads(done.stdout) if done.returncode >= 0 else {"error": {"message": done.stderr}}
    if "error" in data:
        raise TileproofError(done.stderr.strip() or data["error"]["message"])
    return data


class Report:
    """True if the command passed. `data` is its JSON, whose fields can also be had by index."""

    def __init__(self, arguments: Arguments) -> None:
        self._arguments, self._cwd = arguments, os.getcwd()
        done = execute(arguments, self._cwd, "--json")
        self.status, self.data = done.returncode, parse(done)
        self.verdict: str = self.data.get("verdict", VERDICTS[self.status])

    def __bool__(self) -> bool:
        return self.status == 0

    def __getitem__(self, field: str) -> Any:
        return self.data[field]

    @cached_property
    def text(self) -> str:
        """What the command prints, for which it runs again; or `data`, if its files changed."""
        done = execute(self._arguments, self._cwd)
        is_same = done.returncode == self.status
        return done.stdout + done.stderr if is_same else json.dumps(self.data, indent=2)

    def __repr__(self) -> str:
        return self.text


def is_path(source: object) -> bool:
    return isinstance(source, os.PathLike) or (isinstance(source, str) and "{" not in source)


def text_of(source: object) -> str:
    """The MLIR of a path, of text, or of an object that prints as it."""
    if not is_path(source):
        return str(source)
    try:
        return Path(str(source)).read_text("utf-8", errors="replace")
    except OSError as error:
        raise TileproofError(str(error)) from None


def place(source: object, folder: Path, name: str) -> str:
    if is_path(source):
        return os.path.abspath(str(source)) if str(source).startswith("-") else str(source)
    (folder / name).write_text(str(source), "utf-8")
    return str(folder / name)


def flags(options: dict[str, Any]) -> list[str]:
    """`non_finite=True` is `--non-finite`, and a list repeats its option."""
    words = []
    for name, given in options.items():
        for value in given if isinstance(given, list | tuple) else [given]:
            if value is not None and value is not False:
                words += ["--" + name.replace("_", "-")] + ([] if value is True else [str(value)])
    return words


def saved(option: str, arrays: Sequence[Any], folder: Path) -> list[str]:
    import numpy as np

    from tileproof.arrays import to_saved

    names = [folder / f"{option}{i}.npy" for i in range(len(arrays))]
    for name, array in zip(names, arrays, strict=True):
        np.save(name, to_saved(array))
    return flags({option: names})


def verify(before: object, after: object, **options: Any) -> Report:
    """Proves or refutes that `after` may replace `before`. Options are those of the command."""
    return Report(
        lambda folder: [
            "verify",
            place(before, folder, "before.mlir"),
            place(after, folder, "after.mlir"),
            *flags(options),
        ]
    )


def classify(source: object = None, **options: Any) -> Report:
    """What the ops of `source` are, or the nest that `map=[...]` gives."""
    return Report(
        lambda folder: [
            "classify",
            *([] if source is None else [place(source, folder, "input.mlir")]),
            *flags(options),
        ]
    )


def layout(**options: Any) -> Report:
    """The tile and the packs of a matmul, as `tileproof layout` chooses them."""
    return Report(lambda _: ["layout", *flags(options)])


def check(source: object, inputs: Sequence[Any], actuals: Sequence[Any], **options: Any) -> Report:
    """Judges `actuals` as the results of the function in `source` on `inputs`."""
    return Report(
        lambda folder: [
            "check",
            place(source, folder, "function.mlir"),
            *saved("input", inputs, folder),
            *saved("actual", actuals, folder),
            *flags(options),
        ]
    )


def run(source: object, *inputs: Any, function: str | None = None) -> list[Any]:
    """The results of the function in `source`, as PyTorch tensors if an input is one."""
    from tileproof.function import Function

    with Function(text_of(source), function) as parsed:
        return parsed.run(inputs)
