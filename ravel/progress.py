"""Progress on standard error: a bar on a terminal, and in a log a line every half minute."""

import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

T = TypeVar("T")

_console = Console(stderr=True)


def track(items: Sequence[T], description: str) -> Iterator[T]:
    with Progress(console=_console, transient=True, disable=not _console.is_terminal) as bar:
        last = time.monotonic()
        for done, item in enumerate(bar.track(items, description=escape(description))):
            if not _console.is_terminal and time.monotonic() - last > 30:
                _console.out(f"{description}: {done}/{len(items)}")
                last = time.monotonic()
            yield item
