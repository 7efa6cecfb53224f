"""The pytest plug-in. Workers of xdist parse the same options, so they need nothing else."""

import os
import re
import shlex
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from tileproof import settings

LEFT_OUT = "tileproof left out"


def pytest_addoption(parser: pytest.Parser) -> None:
    group, usual = parser.getgroup("tileproof"), settings.Settings()
    share = f"the share of each sweep to run (default {100 * usual.effort:g})"
    group.addoption(
        "--tileproof-effort", type=float, default=100 * usual.effort, metavar="PERCENT", help=share
    )
    group.addoption("--tileproof-seed", type=int, default=usual.seed, help="of the cases drawn")
    group.addoption("--tileproof-replay", metavar="LINE", help="run only this case")
    group.addoption(
        "--tileproof-html", type=Path, metavar="DIR", help="save a picture of each failure"
    )


def pytest_configure(config: pytest.Config) -> None:
    if not 0 < config.getoption("--tileproof-effort") <= 100:
        raise pytest.UsageError("--tileproof-effort must be above 0 and at most 100")
    if not 0 <= config.getoption("--tileproof-seed") < 1 << 63:
        raise pytest.UsageError("--tileproof-seed must be from 0 to below 2^63")
    folder = config.getoption("--tileproof-html")
    settings.current = settings.Settings(
        effort=config.getoption("--tileproof-effort") / 100,
        seed=config.getoption("--tileproof-seed"),
        replay=config.getoption("--tileproof-replay"),
        pictures=folder and folder.absolute(),
        left_out=[],
    )


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, Any, None]:
    report = (yield).get_result()
    report.user_properties += [(LEFT_OUT, text) for text in settings.current.left_out or []]
    settings.current.left_out = []
    findings = sys.modules.get("tileproof.findings")  # A session that uses none needs no NumPy.
    fault: Any = call.excinfo and call.excinfo.value
    if not findings or not isinstance(fault, findings.KernelFault):
        return
    file = os.path.relpath(item.path, item.config.invocation_params.dir)
    test = shlex.quote(f"{file}::{item.nodeid.partition('::')[2]}")
    lines = [f"replay:  pytest {test} {fault.option}"]
    if folder := settings.current.pictures:
        folder.mkdir(parents=True, exist_ok=True)
        page = folder / (re.sub(r"[^\w.-]+", "_", item.nodeid, flags=re.ASCII)[-200:] + ".html")
        fault.report.save_html(page)
        lines.append(f"picture: {page}")
    report.sections.append(("tileproof", "\n".join(lines)))


def pytest_terminal_summary(terminalreporter: Any) -> None:
    lines = [
        f"{report.nodeid}: {text}"
        for report in terminalreporter.getreports("passed")
        for name, text in report.user_properties
        if name == LEFT_OUT
    ]
    if lines:
        terminalreporter.section(LEFT_OUT, "-")
        terminalreporter.line("\n".join(lines))
