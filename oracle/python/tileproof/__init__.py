"""A test oracle for tensor compilers and kernels. `tileproof.testing` has the assertions."""

from tileproof.command import Report, TileproofError, check, classify, layout, run, verify

__all__ = ["Report", "TileproofError", "check", "classify", "layout", "run", "verify"]
