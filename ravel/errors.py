"""The one error that users are meant to read."""


class RavelError(ValueError):
    """Bad input or a run that cannot go on. The message names the cause and, where there is one, the remedy."""
