"""Work for the API waits its turn here, and gives way to people who are talking."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore, Condition
from typing import Any, TypeVar

from kouyi import heap
from kouyi.interpreter import Interpreter
from kouyi.live.worker import Worker
from kouyi.screen.bodies import busy
from kouyi.turn import Turn

GIVE_WAY_S = 2.0  # at most, so that endless talk slows the API and does not stop it
SHARE_S = 0.3  # in which work may then begin, talk or no talk
BROWSERS_AT_ONCE = 2
LONG_JOB_S = 2.0  # one so long leaves tens of megabytes of holes

T = TypeVar("T")


class RightOfWay:
    """Knows which conversations are in the middle of a turn."""

    def __init__(self) -> None:
        self._talking: set[object] = set()
        self._changed = Condition()
        self._free_until_s = 0.0

    def mark(self, conversation: object, talking: bool) -> None:
        with self._changed:
            (self._talking.add if talking else self._talking.discard)(conversation)
            self._changed.notify_all()

    def give(self) -> None:
        with self._changed:
            if time.monotonic() > self._free_until_s and not self._changed.wait_for(self._is_quiet, GIVE_WAY_S):
                self._free_until_s = time.monotonic() + SHARE_S

    def between(self, steps: Iterable[T]) -> Iterator[T]:
        """Gives way before each step of a long job."""
        for step in steps:
            self.give()
            yield step

    def _is_quiet(self) -> bool:
        return not self._talking


class Lane:
    """One thread and a few places in its queue. Use it from the server's thread."""

    def __init__(self, places: int) -> None:
        self._free = places
        self._worker = Worker("lane")

    @contextmanager
    def place(self) -> Iterator[None]:
        """Taken before a large body is read, so that a full queue refuses at once and holds no more memory."""
        if not self._free:
            raise busy()
        self._free -= 1
        try:
            yield
        finally:
            self._free += 1

    async def run(self, job: Callable[[], T]) -> T:
        """With a place held. A job whose client has left before it began is dropped."""
        return await asyncio.wrap_future(self._worker.submit(lambda: _tidily(job)))

    async def do(self, job: Callable[[], T]) -> T:
        with self.place():
            return await self.run(job)

    def close(self) -> None:
        self._worker.close()


def _tidily(job: Callable[[], T]) -> T:
    started_s = time.monotonic()
    result = job()
    if time.monotonic() - started_s > LONG_JOB_S:
        heap.give_back()
    return result


class Rationed(Interpreter):
    """The same models and settings, for browsers: however many speak at once, only a few are recognised at once."""

    _rations = BoundedSemaphore(BROWSERS_AT_ONCE)

    def __init__(self, shared: Interpreter) -> None:
        self.__dict__ = shared.__dict__

    def interpret(self, *arguments: Any, **options: Any) -> Turn:
        with self._rations:
            return super().interpret(*arguments, **options)
