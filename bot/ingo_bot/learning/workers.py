"""Where long work runs: in a process of its own, unless the bot is given another kind of executor."""

import asyncio
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
ExecutorFactory = Callable[[], Executor]

NICENESS = 10


class OneOffProcess(ThreadPoolExecutor):
    """Runs each job in a new interpreter, whose memory goes back to the system afterwards.

    multiprocessing would import the main script again there, and so start a second copy of a bot that hosts ingo.
    """

    def __init__(self, *, when_idle: bool = False) -> None:
        """Work that nobody is waiting for runs `when_idle`: only on processor time that nothing else wants."""
        super().__init__(1, "ingo-worker")
        self._when_idle = when_idle
        self._process: subprocess.Popen[bytes] | None = None
        self._stopped = False

    def submit(self, work: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        return super().submit(self._call, (work, arguments, keywords))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._stopped |= not wait
        if self._stopped and self._process:
            self._process.kill()
        super().shutdown(wait, cancel_futures=cancel_futures)

    def _call(self, job: object) -> Any:
        command = sys.executable, "-P", "-m", "ingo_bot.learning.worker"
        # The worker needs the bot's modules, but none of its tokens.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("INGO_")}
        environment["PYTHONPATH"] = os.pathsep.join(sys.path)
        environment |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # one core, so that the bot has the rest
        with (
            suppress(EOFError, BrokenPipeError, pickle.UnpicklingError),
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process,
        ):
            self._process = process
            _give_way(process.pid, self._when_idle)
            if process.stdin and process.stdout and not self._stopped:
                pickle.dump(job, process.stdin)
                process.stdin.flush()
                result, error = pickle.load(process.stdout)
                if error:
                    raise error
                return result
        raise BrokenExecutor("the worker process was killed")


def _give_way(pid: int, when_idle: bool) -> None:
    with suppress(AttributeError, OSError):  # Windows has neither, macOS only the first, and a sandbox may forbid both
        os.setpriority(os.PRIO_PROCESS, pid, max(NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))
        if when_idle:  # a nice process still finishes its turn before the bot gets the core
            os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))


async def offload(factory: ExecutorFactory, work: Callable[..., T], *arguments: Any) -> T:
    """Run one job on a new executor. If this is cancelled, so is the job."""
    executor = factory()
    try:
        return await asyncio.wrap_future(executor.submit(work, *arguments))
    finally:
        executor.shutdown(wait=False)
