import pytest

from ingo_lexicon.matching import Matcher
from ingo_lexicon.terms import Term
from ingo_lexicon.text.folding import fold


@pytest.mark.parametrize(
    ("pattern", "matches", "passes"),
    [
        ("ＬＩＮＥ交換", "LINE交換しよう", "電池交換"),
        ("ｶﾞﾝｼﾞｬ+", "ガンジャ", "カンシヤ"),
        ("caf[éè]s?", "CAFÉ", "cafa"),
        ("cafe\u0301|pin\u0303a", "piña", "cafa"),
        ("ＩＤ：[０-９]{3}", "id:１２３", "id:abc"),
        ("（裏）＋", "(裏)+", "裏"),
        (r"\＄５？", "$5?", "5"),
        ("ＡＢ?c", "ac", "bc"),
        ("a…?b", "ab", "a.b"),
        ("[ｱ-ﾝ]{3}", "ｱｲｽ", "あいす"),
        ("x[À-ÿ]?y", "xy", "xay"),
        (r"a\[é\]\d", "a[é]1", "ae1"),
    ],
)
def test_a_pattern_is_folded_as_messages_are(pattern, matches, passes):
    matcher = Matcher([Term(f"/{pattern}/")])
    assert matcher.find(fold(matches))
    assert not matcher.find(fold(passes))
