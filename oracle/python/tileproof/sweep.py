"""The kernel oracle, on a Python function."""

import itertools
import mmap
import re
import time
import traceback
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, fields, replace
from typing import Any

from tileproof.call import Call, Delivery
from tileproof.command import TileproofError
from tileproof.findings import Fault, SweepReport
from tileproof.function import copied_out, handles
from tileproof.isolation import in_fork
from tileproof.native import CONSTANTS, Context, Kernel, interruptions, library, new_record, read
from tileproof.padded import StrayWrite
from tileproof.picture import Picture, marks_of
from tileproof.shapes import Cover

# Gives each output by its name in the call, or None to decline the case.
Adapter = Callable[[Call], dict[str, Any] | None]
EFFORT_FOR_ONE_SHAPE = 0.002
TRACEBACK_ROOM = 1 << 16
TELLING_SIZE = 16  # Fewer outputs show no pattern.
GROWTH = 64  # A multiple of the usual tiles, so that adding it to a size keeps the remainders.


@dataclass(frozen=True)
class Job:
    adapter: Adapter
    contract: dict[str, Any]
    delivery: Delivery  # A direct one makes the sweep isolated.
    effort: float
    seed: int
    replay: str | None
    timeout: float


class Runner:
    """Stands between the sweep and the kernel, since no exception may cross C."""

    def __init__(self, adapter: Adapter, delivery: Delivery, context: Context) -> None:
        self.adapter, self.delivery, self.context = adapter, delivery, context
        self.is_in_kernel = False
        self.ending: BaseException | None = None
        self._raised = mmap.mmap(-1, TRACEBACK_ROOM)  # A child process shares it.

    def __call__(self, address: int, _: int = 0) -> int:
        call = Call(address, self.delivery)
        try:
            self.is_in_kernel = True
            outputs = self.adapter(call)
            if outputs is not None:
                call.finish(outputs)
            self.is_in_kernel = False
            return CONSTANTS["unsupported"] if outputs is None else 0
        except BaseException as error:
            self.is_in_kernel = False
            if isinstance(error, Exception):
                self.note(error)
            else:
                self.end(error)
            return CONSTANTS["internal_error"]
        finally:
            call.close()

    def note(self, error: Exception) -> None:
        text = str(error) if isinstance(error, StrayWrite) else describe_exception(error)
        self._raised.seek(0)
        self._raised.write(text.encode(errors="replace")[: TRACEBACK_ROOM - 1] + b"\0")

    def latest_exception(self) -> str:
        return self._raised[: self._raised.find(b"\0", 0)].decode(errors="replace")

    def end(self, reason: BaseException) -> None:
        self.ending = reason
        self.context.cancel()

    def interrupt(self, *_: object) -> None:
        self.end(KeyboardInterrupt())
        if self.is_in_kernel:
            raise KeyboardInterrupt


def describe_exception(error: Exception) -> str:
    """One line, and then the traceback from the first frame that is not this package's."""
    frame = error.__traceback__
    while frame and frame.tb_frame.f_globals.get("__package__") == __package__:
        frame = frame.tb_next
    headline = f"{type(error).__name__}: {error}".splitlines()[0]
    lines = traceback.format_exception(type(error), error, frame) if frame else []
    return f"the kernel raises {headline}\n{''.join(lines)}" if frame else headline


def marks_of_case(runner: Runner, contract: Any, line: str) -> Any:
    """None unless the case is within the contract, and has a wrong output."""
    context = runner.context
    try:
        with context.made("case_parse", "case", contract, line.encode()) as case:
            if runner(library.tp_case_call(case)):
                return None
            with (
                context.made("case_judge", "sweep_report", case),
                context.made("case_wrong", "array", case) as wrong,
                context.made("case_actual", "array", case) as actual,
            ):
                marks = marks_of(copied_out(wrong)[1] != 0, copied_out(actual)[1].view("f8"))
    except TileproofError:
        return None
    return marks if marks.any() else None


def pictures_of(runner: Runner, contract: Any, fault: Fault) -> list[Picture]:
    """A shrunk case often has one output, so a pattern shows only once it is given whole tiles."""

    def grown(sizes: str) -> str:
        return re.sub(rf"(?<=,[{sizes}]=)\d+", lambda n: str(int(n[0]) + GROWTH), fault.replay)

    # A case that has not run yet might crash, and tiled ops count their sizes in tiles.
    may_grow = not runner.delivery.is_direct and ",m0=" not in fault.replay
    choices = {
        "The shrunk case, made larger": [grown("mn"), grown("m")] * may_grow,
        "The first case that failed": [fault.found_as] * bool(fault.found_as),
        "The shrunk case": [fault.replay],
    }
    pictures = []
    for caption, lines in choices.items():
        for line in lines:
            if (marks := marks_of_case(runner, contract, line)) is not None:
                sizes = ", ".join(re.findall(r"(?<=,)(?:m|n|k|keys)=\d+", line))
                pictures.append(Picture(f"{caption}: {sizes}", marks))
                break
    return [picture for picture in pictures if picture.marks.size > TELLING_SIZE] or pictures[:1]


def report_of(handle: int, runner: Runner, contract: Any) -> SweepReport:
    report = SweepReport(
        library.tp_sweep_text(handle).decode(), library.tp_sweep_case_count(handle)
    )
    if declined := library.tp_sweep_skipped_count(handle):
        report.left_out = f"{declined} cases that were declined or skipped"
    for found in handles(library.tp_sweep_fault, handle):
        fault = Fault(*(read("kernel_fault", found, part.name) for part in fields(Fault)))
        finding = library.tp_finding_name(read("kernel_fault", found, "finding"))
        if finding == b"error-status":
            headline, _, details = runner.latest_exception().partition("\n")
            report.text = report.text.replace(fault.evidence, headline, 1) + details
            fault = replace(fault, evidence=headline)
        elif finding == b"wrong-value":
            report.pictures += pictures_of(runner, contract, fault)
        report.faults.append(fault)
    return report


def sweep_here(job: Job) -> SweepReport:
    contract = new_record("contract", job.contract)
    options = new_record(
        "sweep_options",
        {
            "seed": job.seed,
            "effort": job.effort,
            "replay": job.replay,
            "flags": CONSTANTS["sweep_isolate"] * job.delivery.is_direct,
            "hang_seconds": job.timeout,
            "max_findings": 1,
        },
    )
    with closing(Context()) as context:
        runner = Runner(job.adapter, job.delivery, context)
        try:
            with (
                interruptions(runner.interrupt),
                context.made(
                    "sweep", "sweep_report", contract, Kernel(runner), None, options
                ) as handle,
            ):
                report = report_of(handle, runner, contract)
        except TileproofError:
            if not runner.ending:
                raise
    if runner.ending:
        raise runner.ending from None
    return report


def sweep(job: Job) -> SweepReport:
    return in_fork(lambda: sweep_here(job)) if job.delivery.is_direct else sweep_here(job)


def held_to_one_shape(adapter: Adapter) -> Adapter:
    """A contract cannot fix every size, such as a convolution's input, so others are declined."""
    taken: list[list[int]] = []

    def choosy(call: Call) -> dict[str, Any] | None:
        shapes = call.shapes()
        outputs = adapter(call) if not taken or shapes == taken else None
        if outputs is not None:
            taken[:] = shapes
        return outputs

    return choosy


def sweep_within(
    job: Job, dimensions: list[str], shapes: int | None, seconds: float | None
) -> SweepReport:
    """Gives each shape a small sweep of its own, until the budget is spent."""
    if shapes is not None and shapes < 1:
        raise TileproofError("a budget needs at least one shape")
    cover = Cover({name: range_of(job.contract, name) for name in dimensions})
    outer = {name: two_or_nearest(*range_of(job.contract, name)) for name in ("batch", "heads")}
    start, total, count = time.monotonic(), SweepReport(), 0
    for count, shape in enumerate(itertools.islice(cover, shapes), 1):
        sizes = (outer | shape).items()
        fixed = {f"{name}.{end}": size for name, size in sizes for end in ("min", "max")}
        report = sweep(
            replace(
                job,
                adapter=held_to_one_shape(job.adapter),
                contract=job.contract | fixed,
                effort=EFFORT_FOR_ONE_SHAPE,
                seed=job.seed + count,
            )
        )
        if not report:
            return report
        total.case_count += report.case_count
        if seconds is not None and time.monotonic() - start >= seconds:
            break
    total.left_out = cover.left_out()
    total.text = f"passed\n  ran       {total.case_count} cases in {count} shapes\n"
    total.text += f"  left out  {total.left_out}\n"
    return total


def range_of(contract: dict[str, Any], name: str) -> tuple[int, int, int]:
    least, most, multiple = (contract.get(f"{name}.{end}", 0) for end in ("min", "max", "multiple"))
    return least, most, multiple


def two_or_nearest(least: int, most: int, multiple: int) -> int:
    size = max(least, multiple, 2)
    return min(size, most or size)
