import gzip

import pytest

from ingo_filter.models.community import BadModel, Model


def test_a_model_survives_saving(tmp_path):
    model = Model(harm={"en": {" you ": -0.5}}, polarity={"豚": (1.5, "insult")})
    model.save(tmp_path / "model")
    assert Model.load(tmp_path / "model") == model


@pytest.mark.parametrize(
    "data", [b"", b"junk", Model().to_bytes()[:-9], gzip.compress(b"[]"), gzip.compress(b'{"format":1}')]
)
def test_a_damaged_model_is_refused(data):
    with pytest.raises(BadModel, match="damaged"):
        Model.from_bytes(data)


def test_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(BadModel, match="upgrade"):
        Model.from_bytes(gzip.compress(b'{"format": 99}'))
