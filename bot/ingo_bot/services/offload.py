"""Running long work outside the event loop's process."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any, TypeVar

T = TypeVar("T")
ExecutorFactory = Callable[..., Executor]  # called as `ingo_learning.workers.ProcessPool` is


async def offload(executor: Executor, work: Callable[..., T], *arguments: Any) -> T:
    """Run one job on an executor, and shut that down. If this is cancelled, so is the job."""
    try:
        return await asyncio.wrap_future(executor.submit(work, *arguments))
    finally:
        executor.shutdown(wait=False)
