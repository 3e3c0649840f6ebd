import gzip
import json
from pathlib import Path

import pytest

from ingo_learning.packs.labelled import CATEGORIES, contrast_rows, labelled_rows
from ingo_lexicon.errors import IngoError

TRAINING = Path(__file__).parents[3] / "learning" / "training"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


@pytest.fixture
def folder(tmp_path):
    write(
        tmp_path / "contrast/en/slots.txt",
        "people\tactors\npeople\tbakers\npeople\tclowns\nlink\thttps://example.com/\n",
    )
    return tmp_path


def test_slots_are_filled_alike_each_time(folder):
    write(folder / "contrast/en/hate.tsv", "hate\tattack\ti hate {people}\nnone\tplain\tsee {link} {x}\n")
    *hateful, plain = rows = list(contrast_rows(folder, "en"))
    assert rows == list(contrast_rows(folder, "en"))
    assert {row.text for row in hateful} <= {"i hate actors", "i hate bakers", "i hate clowns"}
    assert {(row.harm, row.category) for row in hateful} == {(1, "hate")}
    assert (plain.text, plain.harm, plain.category) == ("see https://example.com/ {x}", 0, "")


def test_a_file_saved_on_windows_with_blank_lines_reads_the_same(folder):
    (folder / "contrast/en/chat.tsv").write_bytes("\ufeffnone\tplain\thello \r\n\r\n".encode())
    assert [(row.text, row.harm) for row in contrast_rows(folder, "en")] == [("hello", 0)]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"none plain hi", "line 1: expected 3"), (b"\nrude\tplain\thi", "line 2: the label"), (b"\xff", "not UTF-8")],
)
def test_a_bad_line_is_named(folder, content, message):
    (folder / "contrast/en/chat.tsv").write_bytes(content)
    with pytest.raises(IngoError, match=message):
        list(contrast_rows(folder, "en"))


def test_blocks_are_held_out_and_stay_so_when_lines_are_added(folder):
    lines = [f"none\tplain\tline {number}\n" for number in range(3000)]
    write(folder / "contrast/en/chat.tsv", "".join(lines[:2000]))
    before = [row.validation for row in contrast_rows(folder, "en")]
    write(folder / "contrast/en/chat.tsv", "".join(lines))
    held = [row.validation for row in contrast_rows(folder, "en")]
    assert held[:2000] == before
    assert 0.02 < sum(held) / len(held) < 0.2
    assert sum(held[at] != held[at - 1] for at in range(len(held))) < sum(held) / 5


def test_public_rows_get_their_labels_and_test_rows_stay_out(folder):
    long = "Fine. " * 50 + "You fool! Bye."
    sets = {
        "en-chat": [{"id": "1", "text": "held", "split": "test"}, {"id": "2", "text": "rude"}],
        "en-forums": [{"id": "1", "text": "unlabelled"}],
        "en-abuse-train": [{"text": "abuse", "label": 1, "source": "convabuse"}],
        "en-abuse-more": [{"text": long, "label": 1, "source": "toxic-spans", "spans": [[304, 308]]}],
        "en-sms": [{"text": "prize", "label": 1}],
    }
    for name, rows in sets.items():
        (folder / f"{name}.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    write(folder / "labels/en-chat.csv", "id,label,category\n1,2,insult\n2,1,insult\n")
    write(folder / "labels/en-forums.csv", "id,label,category\n")
    write(folder / "examples/en/drugs.tsv", "label\ttext\noffer\tfor sale\n")
    assert {row.text: (row.harm, row.category) for row in labelled_rows(folder, folder, "en")} == {
        "rude": (0.5, "insult"),
        "unlabelled": (0, ""),
        "abuse": (1, ""),
        "You fool!": (1, ""),
        "prize": (1, "scam"),
        "for sale": (0, ""),
    }


@pytest.mark.parametrize("language", ["en", "ja"])
def test_our_contrast_sets_cover_every_category_but_trade(language):
    rows = list(contrast_rows(TRAINING, language))
    assert {row.category for row in rows} == {"", *CATEGORIES}
    assert not [row.text for row in rows if "{people}" in row.text or "{person}" in row.text]
