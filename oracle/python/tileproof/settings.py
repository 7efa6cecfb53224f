"""What holds for every assertion. The pytest plug-in sets it from the command line."""

import os
from dataclasses import dataclass
from pathlib import Path

# The command and the library. The variable lets a build tree stand in for an installed package.
NATIVE = Path(os.environ.get("TILEPROOF_NATIVE") or Path(__file__).with_name("native"))


@dataclass
class Settings:
    effort: float = 0.05
    seed: int = 1
    replay: str | None = None
    pictures: Path | None = None
    left_out: list[str] | None = None  # If set, gathers what each pass did not cover.


current = Settings()
