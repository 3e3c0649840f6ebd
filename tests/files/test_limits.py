"""Oversized input is refused under a cap on memory and processor time."""

import gzip
import sys

import pytest

from files.commands import ingo
from files.exports import zipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the caps")

MB = 1 << 20
EXPORT = b'{"guild": {}, "channel": {}, "messages": ['


def cap():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (400 * MB, 400 * MB))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def gigabyte(start, filler):
    return gzip.compress(start) + gzip.compress(filler * (MB // len(filler))) * 1024


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("line.txt.gz", lambda: gigabyte(b"", b"a"), "line 1: the line is over the limit of 2,000,000"),
        ("row.csv.gz", lambda: gigabyte(b'text\n"a', b'\n","a'), "line 2: the row is over the limit"),
        ("cell.csv.gz", lambda: gigabyte(b'text\n"', b"a\n"), "line 2: a cell is over the limit"),
        ("record.json.gz", lambda: gigabyte(EXPORT + b'{"content": "', b"a"), "a record is over the limit"),
        ("spaces.json.gz", lambda: gigabyte(b"[", b" "), "unpacks to over 500 times its size"),
        ("message.txt", lambda: b"a" * 100_001, "line 1: the message has 100,001 characters"),
        ("deep.jsonl", lambda: b'{"text": ' + b"[" * MB, "line 1: the JSON is nested too deeply"),
        ("deep.json", lambda: EXPORT + b'{"a":' * MB, "the JSON is nested too deeply"),
        ("number.jsonl", lambda: b'{"text": ' + b"9" * MB + b"}", "a number has too many digits"),
        ("dense.zip", lambda: zipped({"channels.json": b" " * 80 * MB}), "unpacks to over 500 times its size"),
    ],
)
def test_refusal(tmp_path, name, content, error):
    (tmp_path / name).write_bytes(content())
    done = ingo("scan", tmp_path / name, "--no-packs", prepare=cap, OPENBLAS_NUM_THREADS=1)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert error in done.stderr
