"""Running a job in a copy of this process that has no other thread.

An isolated sweep forks from C, without the GIL. Another thread, such as one of xdist's, might hold
the GIL at that moment, and the child would then wait for it for ever.
"""

import faulthandler
import multiprocessing
import sys
import warnings
from collections.abc import Callable
from typing import TypeVar

from tileproof.command import TileproofError

Result = TypeVar("Result")


def in_fork(job: Callable[[], Result]) -> Result:
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def serve() -> None:
        faulthandler.disable()  # A crash is a finding.
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(1)  # Its pool of threads did not come along.
        try:
            sender.send((job(), None))
        except BaseException as error:
            sender.send((None, error))

    child = multiprocessing.get_context("fork").Process(target=serve)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*multi-threaded", DeprecationWarning)
        child.start()
    sender.close()
    try:
        outcome: tuple[Result, BaseException | None] = receiver.recv()
    except EOFError:
        raise TileproofError("the process of the sweep ended without a report") from None
    finally:
        child.kill()
        child.join()
        receiver.close()
    if outcome[1]:
        raise outcome[1]
    return outcome[0]
