"""The one error that users are meant to read."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class RavelError(ValueError):
    """Bad input or a run that cannot go on. The message names the cause and, where there is one, the remedy."""


def one_line(error: "ValidationError") -> str:
    """The first fault that pydantic found, after the path of its key. A misspelt key comes before the one it lacks."""
    fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    message = "unknown key" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
    path = ".".join(str(key) for key in fault["loc"] if not str(key).startswith("constrained-"))
    return f"{path}: {message}" if path else message
