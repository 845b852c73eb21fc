"""The one exception that users meet."""


class CheckError(Exception):
    """Something could not be done. The message is one line that names the cause."""
