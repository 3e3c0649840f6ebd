import csv
import json
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from files.reading import records
from ingo_filter import Evidence, Verdict
from ingo_plugins.results.flags import Flag
from ingo_plugins.results.spreadsheet import write_flags

ID = "1200000000000000001"
TEXTS = ["=1+1", "@a", "野菜\n1;=2", "<r><t>a</r>", "https://example.com", "007", "2024-01-31"]
VERDICT = Verdict(True, 0.9, (Evidence("term", "=a", "drugs", 0, 1, 0.9),))


@pytest.fixture
def flags(tmp_path):
    rows = [{"id": int(ID), "ts": 1706693400, "text": text} for text in TEXTS] + [{"text": "x" * 40_000, "tags": ["a"]}]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return [Flag(record, VERDICT) for record in records(tmp_path / "a.jsonl")]


def test_every_cell_of_a_workbook_is_text_as_typed(flags, tmp_path):
    (warning,) = write_flags(path := tmp_path / "out.xlsx", flags)
    header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert header[5:] == ["id", "ts", "text", "tags"]
    assert rows[0] == [ID, "low", 0.9, "drugs", "=a", ID, "2024-01-31 09:30:00+00:00", "=1+1", ""]
    assert [row[7] for row in rows] == [*TEXTS, "x" * 32_767]
    assert rows[-1][8] == '["a"]'
    assert "1 of the cells were cut" in warning
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_a_csv_file_has_a_byte_order_mark_and_no_formula(flags, tmp_path):
    (warning,) = write_flags(path := tmp_path / "out.csv", flags)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["text"] for row in rows[:-1]] == ["'=1+1", "'@a", *TEXTS[2:]]
    assert (rows[0]["id"], rows[0]["ingo_terms"]) == (ID, "'=a")
    assert "long ids" in warning
    assert sorted(each.name for each in tmp_path.iterdir()) == ["a.jsonl", "out.csv"]
