"""The far end of OneOffProcess: one job comes in on standard input, and its result leaves on standard output."""

import os
import pickle
import signal
import sys
import threading

from ingo_bot.errors import log_failure
from ingo_learning.workers import collect_less


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the bot's to handle
    collect_less()
    with os.fdopen(os.dup(1), "wb") as results:
        os.dup2(2, 1)  # whatever a library prints must not mix with the result
        try:
            work, arguments, keywords = pickle.load(sys.stdin.buffer)
        except EOFError:  # the job was cancelled before it was sent
            return
        threading.Thread(target=_exit_with_bot, daemon=True).start()
        try:
            outcome: tuple[object, Exception | None] = work(*arguments, **keywords), None
        except Exception as error:
            log_failure("A worker's job", error)
            outcome = None, error
        pickle.dump(outcome, results)


def _exit_with_bot() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    main()
