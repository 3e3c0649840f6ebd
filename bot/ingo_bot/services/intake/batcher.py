"""Write many small things in few transactions, and keep them while the database is out of reach."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from ingo_bot.errors import StoreError, log_failure

T = TypeVar("T")

BATCH = 200


class Batcher(Generic[T]):
    def __init__(self, write: Callable[[list[T]], Awaitable[None]], lose: Callable[[T], None]) -> None:
        """`lose` is told of each item that can never be written."""
        self.waiting: list[T] = []
        self.error: StoreError | None = None  # of the last write
        self._write, self._lose = write, lose
        self._writing = asyncio.Lock()
        self._next: asyncio.Task[None] | None = None

    def start(self) -> "asyncio.Task[None]":
        """Begin to write what is waiting. All who ask during one write share the next."""
        self._next = self._next or asyncio.create_task(self._drain())
        return self._next

    async def flush(self) -> None:
        await asyncio.shield(self.start())

    async def _drain(self) -> None:
        async with self._writing:
            self._next = None
            if not self.waiting:
                self.error = None
            sizes = [BATCH] * math.ceil(len(self.waiting) / BATCH)
            while sizes and self.waiting:
                size = sizes.pop()
                batch, self.waiting[:size] = self.waiting[:size], []
                try:
                    await self._write(batch)
                    self.error = None
                except StoreError as error:
                    if not self.error:
                        log_failure("Storing", error)
                    self.error, self.waiting[:0] = error, batch
                    return
                except Exception as error:
                    if len(batch) > 1:  # one at a time, so that the one at fault takes no other with it
                        self.waiting[:0] = batch
                        sizes += [1] * len(batch)
                    else:  # trying it again would hold up all that follows
                        self._lose(batch[0])
                        log_failure("Storing", error)
