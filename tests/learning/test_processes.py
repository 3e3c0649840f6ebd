import os
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor

import pytest

from ingo_learning.workers import ProcessPool

SLEEP = "import os, time; open(path, 'w').write(str(os.getpid())); time.sleep(600)"


def pid_in(path):
    while not (path.exists() and path.read_text()):
        time.sleep(0.02)
    return int(path.read_text())


def test_a_worker_is_kept_and_its_errors_and_death_are_reported():
    with ProcessPool() as pool:
        worker = pool.submit(os.getpid).result()
        with pytest.raises(ValueError, match="invalid literal"):
            pool.submit(int, "x").result()
        pool.submit(print, "noise").result()
        assert os.getpid() != worker == pool.submit(os.getpid).result()
        with pytest.raises(BrokenExecutor):
            pool.submit(os._exit, 1).result()


def test_shutting_down_without_waiting_kills_the_task(tmp_path):
    pool = ProcessPool()
    task = pool.submit(exec, SLEEP, {"path": tmp_path / "pid"})
    worker = pid_in(tmp_path / "pid")
    pool.shutdown(wait=False)
    assert isinstance(task.exception(), BrokenExecutor)
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_worker_neither_runs_the_main_script_nor_outlives_it(tmp_path):
    script = "from ingo_learning.workers import ProcessPool\nimport sys\nprint('main', file=sys.stderr)\n"
    script += f"ProcessPool().submit(exec, {SLEEP!r}, {{'path': {str(tmp_path / 'pid')!r}}}).result()"
    (tmp_path / "host.py").write_text(script)
    with subprocess.Popen([sys.executable, tmp_path / "host.py"], stderr=subprocess.PIPE) as host:
        pid_in(tmp_path / "pid")
        host.kill()
        assert host.stderr.read().split() == [b"main"]  # the pipe closes only once the worker has gone too


def test_a_worker_gets_no_secrets_and_gives_way(monkeypatch):
    asked = []
    monkeypatch.setenv("INGO_DISCORD_TOKEN", "secret")
    monkeypatch.setattr(os, "sched_setscheduler", lambda pid, policy, _: asked.append(policy))  # so as not to starve
    with ProcessPool(priority="idle") as pool:
        assert pool.submit(os.getenv, "INGO_DISCORD_TOKEN").result() is None
        assert pool.submit(os.nice, 0).result() >= 10
    assert asked == [os.SCHED_IDLE]
