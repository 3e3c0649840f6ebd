import pytest
from hypothesis import given
from hypothesis import strategies as st

import properties
from ingo_lexicon.text.folding import fold

AWKWARD = st.text(
    st.sampled_from("aB *~_%E38１ｶﾞ゛かかー\u200b\u0301оﬃİ㍿ﷺ\ud800\n\u202eʇ🇯🇵") | st.characters(), max_size=60
)


@pytest.mark.parametrize(
    ("typed", "folded"),
    [
        ("Ｈｅｌｌｏ　𝐖orld", "hello world"),
        ("ʜᴇʟʟᴏ 🅷🅸", "hello hi"),
        ("he\u200bl\u0336lo\u3164", "hello"),
        ("café", "cafe"),
        ("ｶﾞｽ カ゛ス カ\u3099ス", "ガス ガス ガス"),
        ("ん゛", "ん"),
        ("hеllо", "hello"),
        ("он сказал привет", "он сказал привет"),
        ("h**el**lo ~~there~~", "hello there"),
        ("**hello there**", "hello there"),
        ("%E9%87%8E%E8%8F%9C 100%", "野菜 100%"),
        ("やばーーーい", "やばーい"),
        ("a \t b", "a b"),
        ("👍🏽❄️", "👍❄"),
        ("a \u202edlrow olleh\u202c b", "a hello world b\na dlrow olleh b"),
        ("\u202eeno\ntwo", "one\ntwo\neno\ntwo"),
        ("so ʇuǝɯǝsɐq ǝɥʇ uo ʞɔouʞ son", "so knock on the basement son"),
        ("🇯🇵🇧🇷 🇭🇮 🇺\u200b🇸", "🇯🇵🇧🇷 hi us"),
    ],
)
def test_folds(typed, folded):
    assert fold(typed).text == folded


@pytest.mark.parametrize(
    ("typed", "word", "source"),
    [
        ("ｶﾞｽの元栓", "ガス", "ｶﾞｽ"),
        ("㍿の野菜", "野菜", "野菜"),
        ("a  b **c\u200bd** e", "cd", "c\u200bd"),
        ("x/%E9%87%8E%E8%8F%9C/y", "菜", "%E8%8F%9C"),
        ("ﬃx", "fi", "ﬃ"),
        ("a \u202edlrow olleh", "hello", "olleh"),
        ("ʇɐɔ ʎɯ", "cat", "ʇɐɔ"),
    ],
)
def test_spans_lead_back(typed, word, source):
    folded = fold(typed)
    start = folded.text.index(word)
    assert typed[slice(*folded.span(start, start + len(word)))] == source


@given(AWKWARD)
def test_every_character_has_a_source_in_order(text):
    properties.every_character_has_a_source_in_order(text)


@given(AWKWARD)
def test_tokens_cover_all_but_white_space(text):
    properties.tokens_cover_all_but_white_space(text)


@pytest.mark.parametrize("unit", ["野菜", "𠮷", "ﷺあ", "㌀"])
def test_text_beyond_sudachis_limits_is_tokenised(unit):
    folded = fold(unit * 20_000 + "です")
    assert folded.tokens[-1].end == len(folded.text)
