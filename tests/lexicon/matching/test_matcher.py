import pytest
import re2
from hypothesis import given
from hypothesis import strategies as st

import properties
from ingo_lexicon.errors import IngoError
from ingo_lexicon.matching import Matcher, check_term, term_key
from ingo_lexicon.terms import Mode, Term
from ingo_lexicon.text.folding import fold

# For each term: texts with the hit in «», and texts with none.
TEXTS = {
    "heroin": "«h3r0in»;«h.e.r.o.i.n»;«HÉROÏN»;«h*roin»;«her0!n»;a «h e r o i n»;今日«heroin»ある;«h e r 0 1 n»!;"
    "`«her`oin»;«h - e - r - o - i - n»;«heroin»'s;(«h3roin»);buy/«her01n»;«her0in»,cheap;«heroinnn»;"
    "heroine;hero in a;her...oin",
    "ass": "«a$$»;«@ss»;«a55»;«asssss»;«a s s»;«a**»;«asses»;45s;as;c l a s s;cl**ass**;$455;a.s",
    "fuck": "«f**k»;«fvck»;«f u c k» u;«F#CK»;«f***»;«f*ck»!;**let it be fu**;f*",
    "opium": "«o·p·i·u·m»;«o🔥p🔥i🔥u🔥m»;«o:p:i:u:m»;«о р i u m»;«op¡um»;«opiuum»;oppium;oとpとiとuとm",
    "meth": "«m€th»;«m е t h»;5€ meh",
    "god": "«gooood»;good",
    "kill you": "«kill  you»;«k1ll y0u»;«kill-you»;kill. you;skill you",
    "f you": "«f y0u»;hey.«f y0u»;ok-«f y0u»;if y0u",
    "kill u": "«kill u»;kill us",
    "s": r"«S»と草;«S»/L;(«S»);it's;s3;the U.S. law;file(s);%s;\s+;?s=1;the 90's",
    "marijuana": "«marijuan@»;«m@rijuan@»!;«mar1juana»'s;«marijvana»;«ma-a-a-arijuana»;«mar!.juana»",
    "don": "don't",
    "cat*": "«cats»;«c4tnip»;bobcat",
    "*cat": "«bobcat»;cats",
    "*coin*": "«bitcoins»",
    r"/b[ao]d\d+/": "«BAD12»;bed1",
    "シャブ": "«しゃぶ»売ります;«ｼｬﾌﾞ»ある;«シ.ャ.ブ»;«シャ ブ»あるよ;«シヤブ»;"
    "«シャぶ»;«シ||ャ||ブ»;«シャーブ»;«シ○ブ»ある;激安«シャブ»販売;"
    "しゃぶしゃぶ;シャブシャブ食べた;おしゃぶり;フラッシャブル",
    "カス": "この«かす»が;«カ ス»;«カス»ー;ゴミ«カス»;お金をかす;カース;パーカス;"
    "全力スイング;カスペルスキー;そうか、すごい;"
    "カ ス タ ー ド;フォーカス;ｶﾞｽ",
    "バカ": "«ばーか»;«バーーカ»;«バ〜カ»;«ばか»じゃないの;«バカ»ァ;バ カ ン ス;ばかり;そばか、うどん;バーカウンター",
    "死ね": "«死ね»よ;«死 ね»;«死ネ»;«死ね»ぇぇぇ;«死ーね»;必死ね;死ねない;死ねる",
    "しね": "«しね»;お前«しね»;下手すぎ «しね»;«シネ»;雨だしね;シネマ;いいしね",
    "殴る": "«殴ら»れた;«殴り»たい;«殴 る»;殴打",
    "きもい": "«キモかっ»た;«キモイ»;«きもーい»;きもち;焼きもいい;きもの",
    "うざい": "«うぜえ»;«ウザ»っ;«うざ»;そうざい;もうぜんぶ",
    "コカイン": "«こかいん»あるよ;«コ🔥カ🔥イ🔥ン»;«コ*イン»;«コ×イン»;«コカ亻ン»;どこかインド;ココカ😊インド",
    "脱法ハーブ": "«脱法ハ一ブ»;«脱法ハ-ブ»;脱法ハブ",
    "闇バイト": "«闇ばいと»",
    "しんじゃえ": "もう«しんじゃえ»;楽しんじゃえ;たのしんじゃえ",
    "援交する": "«援交しよう»",
    "大麻": "«大 麻»;乾燥«大麻»;«大・麻»;最大麻雀;最大 麻雀",
    "ニダ": "それはマロニーだ",
    "ウット": "「うっ」となる",
    "まんさん": "«マンサン»;営業マンさん",
    "氏ね": "お前«氏ね»よ;田中氏ね、了解です",
    "ビール": "«びーる»;ビル",
    "4ね": "お前«4ね»;14ね",
    "マリファナ": "«まりふぁな»が;«マリファナ»クッキー",
    "*シャブ*": "«シャブ»リ",
    "🥦": "a«🥦»🍯",
    "водка": "«ВОДКА»!;проводка",
}


def marks(terms, text, base=None):
    folded = fold(text)
    return [text[slice(*folded.span(hit.start, hit.end))] for hit in Matcher(terms, base).find(folded)]


@pytest.mark.parametrize(("term", "text"), [(term, text) for term, texts in TEXTS.items() for text in texts.split(";")])
def test_finds_the_term_and_invents_none(term, text):
    expected = [text[text.index("«") + 1 : text.index("»")]] if "«" in text else []
    assert marks([Term(term)], text.replace("«", "").replace("»", "")) == expected


LEET = {"a": "4@", "e": "3", "i": "1!", "o": "0", "s": "5$", "t": "7", "u": "v"}


@given(st.sampled_from(["heroin", "cocaine", "stimulant", "buy acid"]), st.data())
def test_disguises_can_be_combined(term, data):
    def disguised(letter):
        if letter == " ":
            return letter
        return data.draw(st.sampled_from([letter, letter * 3, *LEET.get(letter, "")]))

    typed = "".join(map(disguised, term))
    assert marks([Term(term)], f"so, {typed} then") == [typed]


@pytest.mark.parametrize(
    ("text", "found"), [("彼を殴った", ["殴っ"]), ("のフォーカスが", []), ("このカスが", ["カス"])]
)
def test_a_word_is_read_alike_wherever_it_stands_in_a_long_sentence(text, found):
    terms = [Term("殴る"), Term("カス")]
    for length in range(285, 305):
        assert marks(terms, ("今日も明日も" * 60)[-length:] + text + "今日も明日も" * 10) == found


PATTERNS = [r"/^ab/", r"/b\z/", r"/\bba\b/", r"/(?m)^a$/", r"/(?P<x>a)B+/", r"/(?P<x>野)菜?/", r"/\Qa b/", "/a.b|菜/"]


@given(st.text("ab \n野菜", max_size=12))
def test_patterns_find_together_what_each_finds_alone(text):
    folded = fold(text)
    alone = {
        (pattern, *match.span()) for pattern in PATTERNS for match in re2.finditer("(?i)" + pattern[1:-1], folded.text)
    }
    assert {(hit.term.text, hit.start, hit.end) for hit in Matcher(map(Term, PATTERNS)).find(folded)} == alone


def test_patterns_too_large_to_search_together_still_match():
    terms = [Term(rf"/{number}:\pL{{30}}/") for number in range(20)]
    assert marks(terms, "so 7:" + "é語" * 15) == ["7:" + "é語" * 15]


def test_each_repeat_is_marked():
    assert marks([Term("カス")], "このカスが、フォーカスと" * 50) == ["カス"] * 50


def test_an_allowed_phrase_excuses_only_its_own_span():
    assert marks([Term("dick"), Term("moby dick", mode=Mode.ALLOW)], "Moby Dick, you DICK") == ["DICK"]


def test_an_overlay_replaces_and_adds_without_touching_the_base():
    base = Matcher([Term("weed"), Term("シャブ"), Term("pot")])
    overlay = [Term("WEED", mode=Mode.ALLOW), Term("しゃぶ", "mine", Mode.CONTEXT), Term("snow")]
    assert marks(overlay, "weed pot snow シャブ", base) == ["pot", "snow", "シャブ"]
    assert Matcher(overlay, base).terms == [Term("pot"), *overlay]
    assert len(base.find(fold("weed pot snow"))) == 2


def test_a_mask_is_read_as_the_mildest_swearing():
    terms = [Term("spic", "hate"), Term("shit", "obscenity")]
    assert [hit.term.text for hit in Matcher(terms).find(fold("oh s***"))] == ["shit"]


def test_spellings_of_one_term_share_a_key():
    assert term_key("Ｗeed ") == term_key("weed") != term_key("weed*")
    assert term_key("シャブ") == term_key("しゃぶ")


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no letter"), ("**", "no letter"), ("/a*/", "every message"), (r"/(a)\1/", "RE2"), ("x" * 261, "longer")],
)
def test_a_bad_entry_is_refused_with_its_cause(text, cause):
    with pytest.raises(IngoError, match=cause):
        check_term(Term(text))


@given(st.text(max_size=30), st.integers(0, 3000), st.sampled_from(properties.PADDED_TERMS))
def test_padding_cannot_hide_a_term(padding, length, term):
    properties.padding_cannot_hide_a_term((padding * length)[:length], term)


@given(st.text(st.sampled_from("ab1$* .-\nシャブかすー力殴っ死ね🥦\u200b"), max_size=30))
def test_hits_lie_inside_the_text(text):
    terms = [Term(t) for t in ("abi", "a*", "*b", "シャブ", "カス", "殴る", "死ね", "🥦", "ab ab", "/b+/")]
    folded = fold(text)
    assert all(0 <= hit.start < hit.end <= len(folded.text) for hit in Matcher(terms).find(folded))
