"""How long work tells of its progress, without knowing who watches."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

# From a description and a total, to a function that is told of each amount as it is done.
Bars = Callable[[str, float], AbstractContextManager[Callable[[float], None]]]


def no_bars(description: str, total: float) -> AbstractContextManager[Callable[[float], None]]:
    return nullcontext(lambda amount: None)
