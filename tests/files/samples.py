"""Small files in every format."""

import csv
import gzip
import io
import json

from files.exports import SLACK, discord, telegram, workbook, zipped

RECORDS = [
    {
        "id": "a",
        "user": "ann",
        "channel": "general",
        "time": "2024-01-31T09:30:00Z",
        "text": 'こんにちは, "world"\nbye',
    },
    {"id": "b", "user": "bob", "channel": "general", "time": "2024-01-31T18:30:00+09:00", "text": "野菜を買った"},
]


def table(records=RECORDS, separator=",", heading=str):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([map(heading, records[0]), *(r.values() for r in records)])
    return text.getvalue()


def lines(records=RECORDS, **style):
    return "".join(json.dumps(record, ensure_ascii=False, **style) + "\n" for record in records)


SAMPLES = {
    "a.csv": table().encode(),
    "a.tsv": table(separator="\t").encode("utf-16"),
    "a.jsonl": lines().encode(),
    "a.gz": gzip.compress(lines().encode(), mtime=0),
    "a.json": json.dumps(discord("hi")).encode(),
    "c.json": json.dumps(telegram("hi", ["a", {"text": "b"}])).encode(),
    "a.xlsx": workbook(Sheet=[["text", "time"], ["hi", 45322.5]]),
    "a.zip": zipped(SLACK),
    "b.json": json.dumps(RECORDS, indent=1).encode(),
    "b.csv": "日付;時刻;本文\r\n2024年1月31日;9:30;野菜\r\n31 Jan 2024 9:30 +0900;;a\r\n45322.5;;b".encode("cp932"),
    "b.txt": b'# category: drugs; mode: context\n"a, b", *c*,\n',
    "a.txt": b"term,mode\nweed,allow\n/a+/,always\n",
}
