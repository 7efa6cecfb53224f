"""The pytest plug-in. Workers of xdist parse the same options, so they need nothing else."""

import re
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from tileproof import settings


def pytest_addoption(parser: pytest.Parser) -> None:
    group, usual = parser.getgroup("tileproof"), settings.Settings()
    share = f"the share of each sweep to run (default {100 * usual.effort:g})"
    group.addoption(
        "--tileproof-effort", type=float, default=100 * usual.effort, metavar="PERCENT", help=share
    )
    group.addoption("--tileproof-seed", type=int, default=usual.seed, help="of the cases drawn")
    group.addoption("--tileproof-replay", metavar="LINE", help="run only this case of a sweep")
    group.addoption(
        "--tileproof-html", type=Path, metavar="DIR", help="save a picture of each failed sweep"
    )


def pytest_configure(config: pytest.Config) -> None:
    settings.current = settings.Settings(
        effort=config.getoption("--tileproof-effort") / 100,
        seed=config.getoption("--tileproof-seed"),
        replay=config.getoption("--tileproof-replay"),
        pictures=config.getoption("--tileproof-html"),
    )


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, Any, None]:
    outcome = yield
    folder = settings.current.pictures
    if not folder or not call.excinfo:
        return
    from tileproof.sweep import KernelFault  # Sessions that use no sweep need no NumPy.

    if isinstance(call.excinfo.value, KernelFault):
        folder.mkdir(parents=True, exist_ok=True)
        page = folder / (re.sub(r"[^\w.-]+", "_", item.nodeid)[-200:] + ".html")
        call.excinfo.value.report.save_html(page)
        outcome.get_result().sections.append(("tileproof", f"picture: {page}"))
