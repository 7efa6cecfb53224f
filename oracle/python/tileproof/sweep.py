"""The kernel oracle, on a Python function."""

import ctypes
import html
import itertools
import shlex
import time
import traceback
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from tileproof import settings
from tileproof.call import Call
from tileproof.command import TileproofError
from tileproof.function import handles
from tileproof.native import CONSTANTS, Context, Kernel, interruptions, library, new_record, read
from tileproof.shapes import Cover

# Gives each output by its name in the call, or None to decline the case.
Adapter = Callable[[Call], dict[str, Any] | None]
EFFORT_FOR_ONE_SHAPE = 0.002
MARKS = {"#": "wrong", "+": "partly", ".": "right"}
PAGE = """<!doctype html><meta charset="utf-8"><title>tileproof: {title}</title>
<style>body {{ font-family: sans-serif; margin: 2em }} pre {{ white-space: pre-wrap }}
td {{ width: 14px; height: 14px; padding: 0 }} table {{ border-spacing: 1px }}
.wrong {{ background: #b2182b }} .partly {{ background: #f4a582 }} .right {{ background: #d1e5f0 }}
</style><h1>{title}</h1>{pictures}<pre>{text}</pre>"""


@dataclass(frozen=True)
class Fault:
    evidence: str
    cause: str
    description: str
    map: str
    replay: str
    is_variant: bool


@dataclass
class SweepReport:
    """True if the kernel passed."""

    text: str = ""
    case_count: int = 0
    faults: list[Fault] = field(default_factory=list)

    def __bool__(self) -> bool:
        return not self.faults

    def __repr__(self) -> str:
        return self.text

    def save_html(self, path: Path | str) -> None:
        """Draws each map of wrong outputs in the report, of the shrunk case and as it was found."""
        pictures = ""
        lines = (line.strip() for line in self.text.splitlines())
        for is_map, rows in itertools.groupby(
            lines, lambda row: bool(row) and set(row) <= set(MARKS)
        ):
            if not is_map:
                caption = html.escape(list(rows)[-1].removeprefix("map").partition(";")[0].strip())
                continue
            cells = ("".join(f'<td class="{MARKS[mark]}">' for mark in row) for row in rows)
            pictures += f"<p>{caption}; red is wrong</p><table><tr>{'<tr>'.join(cells)}</table>"
        title = html.escape(self.faults[0].cause if self.faults else "passed")
        page = PAGE.format(title=title, pictures=pictures, text=html.escape(self.text))
        Path(path).write_text(page, encoding="utf-8")


class KernelFault(AssertionError):
    def __init__(self, report: SweepReport) -> None:
        option = f"--tileproof-replay={shlex.quote(report.faults[0].replay)}"
        super().__init__(f"{report.text}pytest {option} runs that case alone")
        self.report = report


class Runner:
    """Stands between the sweep and the kernel, since no exception may cross C."""

    def __init__(self, adapter: Adapter, device: str | None, context: Context) -> None:
        self.adapter, self.device, self.context = adapter, device, context
        self.is_in_kernel = False
        self.traceback = ""  # Of the latest call that raised.
        self.ending: BaseException | None = None

    def __call__(self, address: int, _: int) -> int:
        try:
            self.is_in_kernel = True
            call = Call(address, self.device)
            outputs = self.adapter(call)
            if outputs is not None:
                call.finish(outputs)
            self.is_in_kernel = False
            return CONSTANTS["unsupported"] if outputs is None else 0
        except BaseException as error:
            self.is_in_kernel = False
            if isinstance(error, Exception):
                self.traceback = traceback.format_exc()
            else:
                self.end(error)
            return CONSTANTS["internal_error"]

    def end(self, reason: BaseException) -> None:
        self.ending = reason
        self.context.cancel()

    def interrupt(self, *_: object) -> None:
        self.end(KeyboardInterrupt())
        if self.is_in_kernel:
            raise KeyboardInterrupt


def sweep_once(
    adapter: Adapter, contract: dict[str, Any], device: str | None, effort: float, seed: int
) -> SweepReport:
    line = ctypes.create_string_buffer((settings.current.replay or "").encode())
    replay = ctypes.addressof(line) if settings.current.replay else 0
    options = {
        "seed": seed,
        "effort": effort,
        "replay": replay,
        "hang_seconds": 5,
        "max_findings": 1,
    }
    terms, how = new_record("contract", contract), new_record("sweep_options", options)
    with closing(Context()) as context:
        runner = Runner(adapter, device, context)
        try:
            with (
                interruptions(runner.interrupt),
                context.made("sweep", "sweep_report", terms, Kernel(runner), None, how) as report,
            ):
                faults = [
                    Fault(*(read("kernel_fault", fault, part.name) for part in fields(Fault)))
                    for fault in handles(library.tp_sweep_fault, report)
                ]
                text = library.tp_sweep_text(report).decode()
                count = library.tp_sweep_case_count(report)
        except TileproofError:
            if not runner.ending:
                raise
    if runner.ending:
        raise runner.ending from None
    if faults and runner.traceback:
        text += f"the kernel raised an exception:\n{runner.traceback}"
    return SweepReport(text, count, faults)


def sweep(
    adapter: Adapter,
    contract: dict[str, Any],
    device: str | None,
    dimensions: list[str],
    shapes: int | None = None,
    seconds: float | None = None,
    effort: float | None = None,
    seed: int | None = None,
) -> SweepReport:
    """With a budget of shapes or seconds, each chosen shape gets a small sweep of its own."""
    seed = settings.current.seed if seed is None else seed
    if settings.current.replay or (shapes is None and seconds is None):
        return sweep_once(adapter, contract, device, effort or settings.current.effort, seed)
    if shapes is not None and shapes < 1:
        raise TileproofError("a budget needs at least one shape")
    cover = Cover({name: range_of(contract, name) for name in dimensions})
    start, total, count = time.monotonic(), SweepReport(), 0
    for count, shape in enumerate(itertools.islice(cover, shapes), 1):
        outer = {name: max(range_of(contract, name)[0], 2) for name in ("batch", "heads")}
        outer = {
            name: min(size, range_of(contract, name)[1] or size) for name, size in outer.items()
        }
        fixed = {
            f"{name}.{end}": size
            for name, size in (outer | shape).items()
            for end in ("min", "max")
        }
        report = sweep_once(adapter, contract | fixed, device, EFFORT_FOR_ONE_SHAPE, seed + count)
        if not report:
            return report
        total.case_count += report.case_count
        if seconds is not None and time.monotonic() - start >= seconds:
            break
    total.text = f"passed\n  ran       {total.case_count} cases in {count} shapes\n"
    total.text += f"  left out  {cover.left_out()}\n"
    return total


def range_of(contract: dict[str, Any], name: str) -> tuple[int, int, int]:
    least, most, multiple = (contract.get(f"{name}.{end}", 0) for end in ("min", "max", "multiple"))
    return least, most, multiple
