"""The one error that bad input raises."""


class InputError(ValueError):
    """Bad input. The message is one line that names the place and the cause; commands print it and exit with 2."""
