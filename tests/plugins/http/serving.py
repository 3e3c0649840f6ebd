"""Runs `ingo serve` on a free loopback port, for the tests and the benchmark."""

import json
import os
import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection


class Server:
    def __init__(self, *options, key=""):
        command = [sys.executable, "-m", "ingo_cli", "serve", "--port", "0", *map(str, options)]
        self.process = subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"INGO_API_KEY": key, "PYTHONUTF8": "1"},
            encoding="utf-8",
        )
        self.key, self.output = key, ""
        while not (found := re.search(r"http://127\.0\.0\.1:(\d+)", self.output)):
            self.output += (line := self.process.stdout.readline())
            assert line, self.output
        self.url, self.port = found[0], int(found[1])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.output += self.process.communicate()[0]

    def send(self, path, body=None, headers=None):
        """POST bytes or JSON, or GET if there is no body. Returns the status and the JSON."""
        data = json.dumps(body).encode() if isinstance(body, dict | list) else body
        headers = {"Authorization": f"Bearer {self.key}"} if headers is None else headers
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("GET" if body is None else "POST", path, data, headers)
            response = connection.getresponse()
            return response.status, json.load(response)
