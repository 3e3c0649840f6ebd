import gzip
import json

from ingo_filter.encoder import load_classifier
from ingo_learning.encoder.mining import Flagged, flagged_rows


def test_only_unlabelled_rows_that_are_flagged_are_listed(tmp_path, encoder):
    texts = ["お前ほんと頭悪いな、役立たず", "おはようございます", "黙れ役立たずのクズ"]
    rows = "\n".join(json.dumps({"id": str(number), "text": text}) for number, text in enumerate(texts))
    for folder in ("labels", "contrast/ja"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "contrast/ja/slots.txt").touch()
    for name in ("ja-board", "ja-slack"):
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress(rows.encode()))
        (tmp_path / f"labels/{name}.csv").write_text("id,label,category\n2,2,insult\n")
    assert list(flagged_rows(tmp_path, tmp_path, "ja", load_classifier(), 5)) == [
        Flagged("ja-slack", "0", texts[0], "insult")
    ]
