"""Oversized input is refused under a cap on memory and processor time."""

import gzip
import struct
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
    resource.setrlimit(resource.RLIMIT_CPU, (15, 15))


def gigabyte(start, filler):
    return gzip.compress(start) + gzip.compress(filler * (MB // len(filler))) * 1024


def declaring(files):
    """A zip that ends as one of so many files would."""
    packed = zipped({"channels.json": []})
    record = struct.pack("<4sQ2H2L4Q", b"PK\6\6", 44, 45, 45, 0, 0, files, files, 0, 0)
    return packed[:-22] + record + struct.pack("<4sLQL", b"PK\6\7", 0, len(packed) - 22, 1) + packed[-22:]


def refusal(*arguments):
    done = ingo(*arguments, "--no-packs", prepare=cap, OPENBLAS_NUM_THREADS=1)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("line.txt.gz", lambda: gigabyte(b"", b"a"), "line 1: the line is over the limit of 2,000,000"),
        ("row.csv.gz", lambda: gigabyte(b'text\n"a', b'\n","a'), "line 2: the row is over the limit"),
        ("cell.csv.gz", lambda: gigabyte(b'text\n"', b"a\n"), "line 2: a cell is over the limit"),
        ("record.json.gz", lambda: gigabyte(EXPORT + b'{"content": "', b"a"), "a record is over the limit"),
        ("spaces.json.gz", lambda: gigabyte(b"[", b" "), "a record is over the limit"),
        ("message.txt", lambda: b"a" * 100_001, "line 1: the message has 100,001 characters"),
        ("deep.jsonl", lambda: b'{"text": ' + b"[" * MB, "line 1: the JSON is nested too deeply"),
        ("deep.json", lambda: EXPORT + b'{"a":' * MB, "the JSON is nested too deeply"),
        ("number.jsonl", lambda: b'{"text": ' + b"9" * MB + b"}", "a number has too many digits"),
        ("dense.zip", lambda: zipped({"channels.json": b" " * 80 * MB}), "unpacks to over 500 times its size"),
        ("crowded.zip", lambda: declaring(1_000_001), "an export may hold 1,000,000 files at most"),
    ],
)
def test_message_files(tmp_path, name, content, error):
    (tmp_path / name).write_bytes(content())
    assert error in refusal("scan", tmp_path / name)


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (lambda: b"a\n" * (8 * MB + 1), "may hold 16 MB at most"),
        (lambda: gigabyte(b"", b"a" * 1023 + b"\n"), "unpacks to over 16 MB"),
        (lambda: gigabyte(b"", b"a\n"), "may hold 250,000 terms at most"),
        (lambda: b"".join(b"/%d\\pL{30}/\n" % number for number in range(1001)), "may hold 1,000 /patterns/ at most"),
        (lambda: b"/" + b"a" * 259 + b"/", "longer than 260 characters"),
        (lambda: b"/\\pL{1000}/", "pattern too large"),
    ],
)
def test_lexicons(tmp_path, content, error):
    (tmp_path / "ours.txt").write_bytes(content())
    assert error in refusal("check", "hello", "--lexicon", tmp_path / "ours.txt")
