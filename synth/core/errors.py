"""The ways in which a request can fail."""

import traceback


class SynthError(Exception):
    """A run that could not be finished. The command line exits with 1."""


class InputError(SynthError, ValueError):
    """A wrong call or bad input; the message names the place and the cause. Exit code 2."""


class OptionError(InputError):
    """One option at fault. The command line names it by its flag, or by the file it came from."""

    def __init__(self, option: str, cause: str) -> None:
        super().__init__(option, cause)
        self.option = option
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.option}: {self.cause}"


class Unsuited(OptionError):
    """One domain cannot do what is asked. The default mix goes on without it."""


class Redraw(Exception):
    """This attempt at a pair is unusable. `reason` is a short snake_case name to count it by."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail


def what_and_where(error: Exception) -> str:
    """For an error in a user's own code, which gets no traceback."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{error!r} at {frame.filename}, line {frame.lineno}"
