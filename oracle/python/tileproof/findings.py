"""What an assertion returns, and what it raises."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path

from tileproof.picture import Picture, page


@dataclass(frozen=True)
class Fault:
    evidence: str
    cause: str
    description: str
    replay: str
    map: str = ""
    found_as: str = ""  # The replay line before shrinking, where that differs.


@dataclass
class SweepReport:
    """True if the kernel passed."""

    text: str = ""
    case_count: int = 0
    faults: list[Fault] = field(default_factory=list)
    left_out: str = ""  # What a pass does not cover.
    pictures: list[Picture] = field(default_factory=list)

    def __bool__(self) -> bool:
        return not self.faults

    def __repr__(self) -> str:
        return self.text

    def save_html(self, path: Path | str) -> None:
        """Writes one self-contained page, with pictures of which outputs are wrong."""
        title = (self.faults[0].cause or self.faults[0].evidence) if self.faults else "passed"
        Path(path).write_text(page(title, self.pictures, self.text), encoding="utf-8")


class KernelFault(AssertionError):
    def __init__(self, report: SweepReport) -> None:
        super().__init__(report)
        self.report = report
        self.option = f"--tileproof-replay={shlex.quote(report.faults[0].replay)}"

    def __str__(self) -> str:
        return f"{self.report.text}pytest {self.option} runs that case alone"
