"""The one exception that users meet, and what is logged of any other."""

import sys
import traceback


class CheckError(Exception):
    """Something could not be done. The message is one line that names the cause."""


def log_fault(error: BaseException) -> None:
    """It logs an error's type and place, but not its message, which may quote prose."""
    place = "".join(traceback.format_tb(error.__traceback__))
    print(f"{place}gec-lsp: {type(error).__name__}", file=sys.stderr, flush=True)
