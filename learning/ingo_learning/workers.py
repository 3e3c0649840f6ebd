"""Where heavy work runs: in this process, in local processes, or on a Dask cluster. Each is an `Executor`."""

import logging
import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from ingo_learning.processes import ProcessPool, collect_less
from ingo_lexicon.errors import IngoError

__all__ = ["ProcessPool", "collect_less", "cores", "map_in_order", "open_executor"]

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10


@contextmanager
def open_executor(cluster: str | None = None, processes: int | None = None) -> Iterator[Executor]:
    """Open the Dask cluster whose scheduler has this address or, without one, a pool of local processes.

    Tasks are functions of a module, with arguments that pickle.
    """
    if cluster:
        with _connect(cluster) as executor:
            yield executor
        return
    pool = ProcessPool(processes or cores())
    try:
        yield pool
    except BrokenExecutor:
        raise IngoError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def map_in_order(
    executor: Executor | None, work: Callable[[Item], Result], items: Iterable[Item], few: int = 1
) -> Iterator[Result]:
    """Like `Executor.map`, but it takes items only as fast as the workers finish them, so that memory stays flat.

    Up to `few` items are not worth starting workers for, and are done here; with no executor, all are.
    """
    items = iter(items)
    first = list(islice(items, few + 1 if executor else 0))
    if executor is None or len(first) <= few:
        yield from map(work, chain(first, items))
        return
    ahead = 2 * getattr(executor, "slots", cores()) + 1
    running: deque[Future[Result]] = deque()
    try:
        for item in chain(first, items):
            running.append(executor.submit(work, item))
            if len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


def cores() -> int:
    """The number of cores that this process may use, up to the eight that one reader can keep busy."""
    return min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


@contextmanager
def _connect(address: str) -> Iterator[Executor]:
    if not re.fullmatch(r"(\w+://)?[^\s/]+:\d{1,5}", address):  # Dask would try it until its time-out
        raise IngoError(f"{address!r} is not a Dask scheduler's address, which has the form tcp://HOST:PORT")
    try:
        from distributed import Client, KilledWorker
        from distributed.client import ClosedClientError
    except ImportError:
        raise IngoError("a cluster needs Dask: install ingo with its `cluster` extra") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its tracebacks would bury our one line
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise IngoError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise IngoError(f"the Dask cluster at {address} has no workers") from None
        executor = client.get_executor(pure=False)
        executor.slots = sum(client.nthreads().values())
        try:
            yield executor
        except KilledWorker:
            raise IngoError(f"workers at {address} keep dying on one task; do they have this ingo?") from None
        except (CancelledError, ClosedClientError):
            raise IngoError(f"the connection to the Dask scheduler at {address} was lost") from None
        finally:
            executor.shutdown(wait=False)
