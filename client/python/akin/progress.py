"""A progress bar on standard error, for a terminal or a notebook."""

import sys
import threading
import time
from typing import Self

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.2
_BAR_WIDTH = 24


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Progress:
    """Draws while it is entered. With `shown` None, only a slow call that someone watches does."""

    def __init__(self, shown: bool | None = False):
        self._shown = _is_watched() if shown is None else shown
        self._quiet_seconds = 0 if shown else _QUIET_SECONDS
        self._width = 0
        self.begin("starting")

    def __enter__(self) -> Self:
        if self._shown:
            self._started = time.monotonic()
            self._ended = threading.Event()
            # A thread keeps the clock going while the server works and says nothing.
            self._painter = threading.Thread(target=self._paint, daemon=True)
            self._painter.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._shown:
            self._ended.set()
            self._painter.join()
            if self._width:
                self._draw(end="\n")

    def begin(self, stage: str, total: int = 0) -> None:
        """`total` is the number of rows that advance() will count, if any."""
        self._stage, self._done, self._total = stage, 0, total

    def advance(self, rows: int) -> None:
        self._done += rows

    def _paint(self) -> None:
        if self._quiet_seconds and self._ended.wait(self._quiet_seconds):
            return
        self._draw()
        while not self._ended.wait(_REDRAW_SECONDS):
            self._draw()

    def _draw(self, end: str = "") -> None:
        line, done, total = f"akin: {self._stage}", self._done, self._total
        if total:
            filled = "#" * (_BAR_WIDTH * done // total)
            line += f" [{filled:-<{_BAR_WIDTH}}] {done:,} of {total:,} rows"
        line += f", {time.monotonic() - self._started:.1f} s"
        print(f"\r{line:{self._width}}", end=end, file=sys.stderr, flush=True)
        self._width = len(line)
