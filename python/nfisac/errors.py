"""The errors that users can act on. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class NfisacError(Exception):
    """Something is wrong, and the message says what."""


class InputError(NfisacError, ValueError):
    """A file or an argument is not valid."""


class ModelError(InputError):
    """A model cannot be loaded, or does not fit the array it is asked to serve."""


class TooLargeError(NfisacError):
    """A problem needs more memory than there is."""


class ConvergenceError(NfisacError):
    """A solver did not reach its tolerance, so it has no result."""


class FlowgraphError(NfisacError, RuntimeError):
    """A block failed, and that ended its flowgraph."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The nearest known word, or else all of them, as the end of an error message."""
    choices = list(known)
    if nearest := get_close_matches(word.lower(), choices, n=1):
        return f"did you mean '{nearest[0]}'?"
    return f"the choices are: {', '.join(choices) or 'none'}"
