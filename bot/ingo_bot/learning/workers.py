"""Where long work runs: in a process of its own, unless the bot is given another kind of executor."""

import asyncio
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, suppress
from typing import Any, TypeVar

T = TypeVar("T")
ExecutorFactory = Callable[[], AbstractContextManager[Executor]]  # every Executor class is one


class OneOffProcess(ThreadPoolExecutor):
    """Runs each job in a new interpreter, whose memory goes back to the system afterwards.

    multiprocessing would import the main script again there, and so start a second copy of a bot that hosts ingo.
    """

    def __init__(self) -> None:
        super().__init__(1, "ingo-worker")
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
        with (
            suppress(EOFError, BrokenPipeError, pickle.UnpicklingError),
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as process,
        ):
            self._process = process
            if process.stdin and process.stdout and not self._stopped:
                pickle.dump(job, process.stdin)
                process.stdin.flush()
                result, error = pickle.load(process.stdout)
                if error:
                    raise error
                return result
        raise BrokenExecutor("the worker process was killed")


async def offload(factory: ExecutorFactory, work: Callable[..., T], *arguments: Any) -> T:
    """Run one job on a new executor. If this is cancelled, so is the job."""
    stack = ExitStack()
    executor = await asyncio.to_thread(lambda: stack.enter_context(factory()))
    try:
        return await asyncio.wrap_future(await asyncio.to_thread(executor.submit, work, *arguments))
    finally:
        stack.callback(executor.shutdown, wait=False)
        threading.Thread(target=stack.close, daemon=True).start()  # leaving an executor may wait for its job
