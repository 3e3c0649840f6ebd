"""Where heavy work runs: in this process, in local processes, or on a Dask cluster. Each is an `Executor`."""

import gc
import logging
import multiprocessing
import os
import re
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from ingo_lexicon.errors import IngoError

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10


@contextmanager
def open_executor(cluster: str | None = None, processes: int | None = None) -> Iterator[Executor]:
    """The cluster whose scheduler has this address, or else local processes, which start with their first task.

    Tasks are functions of a module, with arguments that pickle.
    """
    if cluster:
        with _connect(cluster) as executor:
            yield executor
        return
    # Forking is not safe beside threads, which the bot and the progress bars have.
    pool = ProcessPoolExecutor(processes or cores(), multiprocessing.get_context("spawn"), _follow_parent)
    try:
        yield pool
    except BrokenExecutor:
        raise IngoError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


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
    """Those that this process may use, up to the number that one reading process can keep busy."""
    return min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def collect_less() -> None:
    """For a process that only works through messages: looking for cycles among them takes a tenth of its time."""
    gc.set_threshold(100_000)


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


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""

    def watch(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    collect_less()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, args=[multiprocessing.parent_process()], daemon=True).start()
