"""Runs the real command line."""

import json
import os
import subprocess
import sys


def ingo(*arguments, stdin=b"", cwd=None, prepare=None, **environment):
    done = subprocess.run(
        [sys.executable, "-m", "ingo_cli", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        cwd=cwd,
        env=os.environ | {"PYTHONUTF8": "1"} | {name: str(value) for name, value in environment.items()},
        preexec_fn=prepare,
        timeout=300,
        check=False,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def verdicts(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.split("\n") if line]
