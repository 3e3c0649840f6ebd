"""A pool of local worker processes.

multiprocessing would import the main script again in each worker, and so start a second copy of a bot that hosts ingo.
"""

import gc
import os
import pickle
import queue
import re
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Literal, TypeVar

T = TypeVar("T")
Priority = Literal["normal", "low", "idle"]  # an idle worker gets only the processor time that nothing else wants

_NICENESS = 10
_SECRET = re.compile(r"INGO_.*(TOKEN|KEY|SECRET)", re.IGNORECASE)


class ProcessPool(ThreadPoolExecutor):
    """Runs tasks in new interpreters, which start with their first task and never outlive this process.

    A task whose worker is killed raises BrokenExecutor. `shutdown(wait=False)` kills the workers.
    """

    def __init__(self, processes: int = 1, priority: Priority = "normal") -> None:
        super().__init__(processes, "ingo-worker")
        self._priority, self._stopped = priority, False
        self._workers: dict[int, subprocess.Popen[bytes]] = {}  # by the thread that feeds each

    def submit(self, work: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        return super().submit(self._call, (work, arguments, keywords))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait, cancel_futures=cancel_futures)
        self._stopped = True
        for worker in list(self._workers.values()):
            _stop(worker)

    def _call(self, task: object) -> Any:
        request = pickle.dumps(task)
        if (thread := threading.get_ident()) not in self._workers:
            self._workers[thread] = _start(self._priority)
        worker = self._workers[thread]
        try:
            if self._stopped or not (worker.stdin and worker.stdout):
                raise EOFError
            pickle.dump(request, worker.stdin)
            worker.stdin.flush()
            reply = pickle.load(worker.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):  # ValueError: `_stop` closed the pipe
            _stop(worker)
            raise BrokenExecutor("the worker process was killed") from None
        result, error = pickle.loads(reply)
        if error:
            raise error
        return result


def collect_less() -> None:
    """Collect garbage less often, in a process that only works through messages. It saves a tenth of the time."""
    gc.set_threshold(100_000)


def _start(priority: Priority) -> "subprocess.Popen[bytes]":
    environment = {name: value for name, value in os.environ.items() if not _SECRET.match(name)}
    environment |= {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = sys.executable, "-P", "-m", __name__
    worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
    with suppress(AttributeError, OSError):  # Windows has neither call, macOS only the first, and a sandbox may refuse
        if priority != "normal":
            os.setpriority(os.PRIO_PROCESS, worker.pid, max(_NICENESS, os.getpriority(os.PRIO_PROCESS, 0)))
        if priority == "idle":
            os.sched_setscheduler(worker.pid, os.SCHED_IDLE, os.sched_param(0))
    return worker


def _stop(worker: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), worker:  # leaving it closes the pipes and reaps the process
        worker.kill()


def _serve() -> None:
    """A worker's loop: tasks come in on standard input, and their results leave on standard output."""
    requests = queue.SimpleQueue[bytes]()

    def listen() -> None:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                requests.put(pickle.load(sys.stdin.buffer))
        os._exit(0)  # the parent has gone, so stop even in the middle of a task

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    collect_less()
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not mix with the replies
    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            work, arguments, keywords = pickle.loads(requests.get())
            reply = pickle.dumps((work(*arguments, **keywords), None))
        except Exception as error:
            error.add_note("".join(traceback.format_tb(error.__traceback__)))
            reply = pickle.dumps((None, error))
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    _serve()
