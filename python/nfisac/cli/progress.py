"""Progress bars, on stderr and only in a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console
from rich.progress import Progress


@contextmanager
def progress(
    description: str, total: float, shown: bool = True
) -> Iterator[Callable[[float], None]]:
    """Yields a function that advances the bar."""
    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, disable=not (shown and console.is_terminal)
    ) as bar:
        yield partial(bar.advance, bar.add_task(description, total=total))
