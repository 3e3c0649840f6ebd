import pytest

from ingo_bot.settings import load_settings
from ingo_lexicon.errors import IngoError


def test_the_environment_overrides_the_file_and_paths_follow_the_file(tmp_path, monkeypatch):
    (path := tmp_path / "ingo.toml").write_text('\ufeffdata_dir = "data"\nretention_days = 7\nlanguage = "ja"')
    monkeypatch.setenv("INGO_RETENTION_DAYS", "9")
    monkeypatch.setenv("INGO_DISCORD_TOKEN", "hush")
    settings = load_settings(path)
    assert (settings.data_dir, settings.retention_days, settings.language) == (tmp_path / "data", 9, "ja")
    assert "hush" not in repr(settings)


@pytest.mark.parametrize(
    ("written", "refusal"),
    [
        ("retention_dayz = 1", "retention_dayz in .*no such setting"),
        ("retention_days = 0", "greater"),
        ("a b", "not valid"),
    ],
)
def test_a_wrong_setting_is_one_clear_line(tmp_path, written, refusal):
    (path := tmp_path / "ingo.toml").write_text(written)
    with pytest.raises(IngoError, match=refusal):
        load_settings(path)
