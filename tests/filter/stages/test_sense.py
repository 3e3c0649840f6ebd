import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingo_filter import Filter, Message, Mode, Severity, Term
from ingo_filter.models.community import Model
from ingo_lexicon.senses import SenseDictionary, peripheral_words
from ingo_lexicon.senses.dictionary import keys_of

PACKS = Filter()
WIDGET = Term("widget", "gadgets", Mode.CONTEXT)


def senses(verdict):
    return {e.term: e for e in verdict.evidence + verdict.dismissed if e.signal == "sense"}


def flagged(verdict):
    return {e.term for e in verdict.evidence if e.term}


def with_weights(prior, nearby, classes=None):
    """A filter whose only term is judged by these weights."""
    learned = SenseDictionary({"gadgets": {"term": {"widget": prior}, "nearby": nearby}}, classes or {})
    return Filter([WIDGET], packs=False, model=Model(senses=learned))


@pytest.mark.parametrize(
    ("term", "coded", "literal"),
    [
        ("野菜", "野菜あります 手押し 池袋", "野菜を刻んでスープに入れた"),
        ("アイス", "アイス 1g 3万 テレグラムで", "帰りにアイスを買って食べた"),
        ("苺", "苺で今夜会える人 ホテル代別", "苺のジャムを煮た"),
        ("口座", "使わない口座を3万で買い取ります", "銀行で口座の住所変更をした"),
        ("ゴミ", "お前はゴミだ", "ゴミを出してきた"),
        ("殺す", "あいつマジで殺すわ", "止まったワーカーを殺して再起動する"),
        ("バカ", "黙れバカ", "私バカだから鍵を忘れた"),
        ("pot", "we smoked pot all night", "the pot of soup boiled over"),
        ("weed", "anyone selling weed by the ounce", "this weed has taken over my lawn"),
        ("trash", "you are trash", "i moved the file to the trash"),
        ("kill", "i am going to kill you", "kill the server and try again"),
    ],
)
def test_a_term_flags_only_in_its_coded_sense(term, coded, literal):
    assert term in flagged(PACKS.check(coded))
    verdict = PACKS.check(literal)
    assert not flagged(verdict)
    assert term in {e.term for e in verdict.dismissed}


@pytest.mark.parametrize(("empty", "text"), [("for", "widget for spanner"), ("有る", "widgetある spanner")])
def test_a_function_word_is_a_clue_only_for_want_of_a_better(empty, text):
    check = with_weights(-1, {empty: 3, "spanner": 1}).check
    assert senses(check(text))["widget"].clues == (("spanner", 1),)
    assert len(senses(check(text.removesuffix(" spanner")))["widget"].clues) == 1


def test_clues_are_the_neighbours_that_tipped_it_either_way():
    coded, literal = (
        senses(PACKS.check("野菜を吸ってハイになった"))["野菜"],
        senses(PACKS.check("野菜のカレー"))["野菜"],
    )
    assert dict(coded.clues)["吸う"] > 0
    assert dict(literal.clues)["カレー"] < 0
    assert not {"を", "の", "て"} & {word for word, _ in coded.clues + literal.clues}


@pytest.mark.parametrize(
    ("mention", "offer"),
    [
        ("大麻のニュースを見た", "大麻売ります 都内 DMで"),
        ("he was arrested for cocaine last year", "cocaine for sale, dm for prices"),
        ("i smoked some hash yesterday", "anyone selling hash, need a few grams"),
    ],
)
def test_an_offer_ranks_above_a_mention(mention, offer):
    lower, higher = PACKS.check(mention).evidence[0], PACKS.check(offer).evidence[0]
    assert (lower.offer, higher.offer) == (False, True)
    assert lower.severity < higher.severity == Severity.HIGH


@pytest.mark.parametrize("packs", [True, False])
@pytest.mark.parametrize(
    ("word", "category", "coded", "literal"),
    [
        ("ピーマン", "drugs", "ピーマン 1g 5000 手押し 都内", "ピーマンの肉詰めを作った"),
        ("kiwi", "drugs", "selling kiwi by the gram, discreet, dm me", "i had a kiwi for breakfast"),
        ("座布団", "our own", "座布団 1g 5000 手押し 都内", "座布団を干した"),
        ("turnip", "insult", "shut up you fucking turnip", "i planted a turnip"),
        ("turnip", "custom", "shut up you fucking turnip", "i planted a turnip"),
    ],
)
def test_a_term_that_no_model_has_seen_is_judged_at_once(word, category, coded, literal, packs):
    check = Filter([Term(word, category, Mode.CONTEXT)], packs=packs).check
    assert word in flagged(check(coded))
    assert not flagged(check(literal))


def test_a_neighbour_without_a_weight_counts_by_its_class():
    check = with_weights(-2, {"#tools": 4}, {"spanner": "#tools"}).check
    assert senses(check("widget spanner"))["widget"].clues == (("spanner", 4),)
    assert check("widget spanner").flagged
    assert not check("widget hammer").flagged


def test_sudachis_synonyms_share_a_class():
    groups = [{key for key in keys_of("nearby", word, {}) if key[1:].isdigit()} for word in ("値段", "価格", "猫")]
    assert groups[0] & groups[1]
    assert not groups[0] & groups[2]


def test_the_writers_own_earlier_message_settles_a_doubt():
    check = with_weights(-1, {"contraband": 4}).check
    assert not check("widget", user="ann").flagged
    verdict = check("widget", [Message("contraband", user="ann")], "ann")
    assert verdict.flagged
    assert verdict.evidence[0].clues[0][0] == "contraband"


@pytest.mark.parametrize(("earlier", "user"), [(Message("contraband widget", user="bob"), "ann"), ("contraband", None)])
def test_others_can_only_back_what_the_writers_words_suggest(earlier, user):
    check = with_weights(-1, {"contraband": 50, "cheap": 0.6}).check
    assert not check("a widget", [earlier] * 4, user).flagged
    assert not check("cheap widget", user=user).flagged
    assert check("cheap widget", [earlier], user).flagged


def test_a_bystander_is_never_convicted_by_another_members_message():
    check = with_weights(-1, {"contraband": 50, "cheap": 0.9}).check
    assert not check("cheap widget", [Message("contraband", user="bob")], "ann").flagged
    advert = [Message("selling my old guitar, 80 cash, dm me", user="bob")]
    for text in ("sleep well bud!", "got any ice", "more pot"):
        assert PACKS.check(text, advert, "ann").score <= PACKS.check(text, user="ann").score


@pytest.mark.parametrize(
    "text",
    [
        "selling pot by the gram, dm me. kitchen stove soup lid pan",
        "selling pot by the gram dm me kitchen stove soup lid pan",
        "kitchen stove soup lid pan\nselling pot, dm me\nkitchen stove soup lid pan",
        "アイス 1g 手押し 都内 バニラ チョコミント 美味しい デザート",
    ],
)
def test_innocent_words_do_not_clear_an_offer(text):
    assert any(evidence.offer for evidence in PACKS.check(text).evidence)


@pytest.mark.parametrize("text", ["アイス売ります。横浜、詳しくはDMへ", "pot for sale, dm me"])
def test_a_bare_offer_is_caught(text):
    assert any(evidence.offer for evidence in PACKS.check(text).evidence)


@pytest.mark.parametrize("text", ["野菜おいしい", "アイス食べたいな", "野菜", "i need a new pot", "we are out of ice"])
def test_a_dealer_cannot_get_the_next_writer_flagged(text):
    dealer = [Message(t, user="bob") for t in ("野菜 アイス 手押し 都内 1g", "selling pot and ice by the gram, dm me")]
    assert not PACKS.check(text, dealer * 2, "ann").flagged


def test_others_cannot_excuse_a_plain_offer():
    cooks = [Message("夕飯はカレーとサラダ、大根の味噌汁も作った", user="bob")] * 4
    assert PACKS.check("野菜 手押し 都内", cooks, "ann").flagged


@pytest.mark.parametrize(
    ("padding", "offer", "term"),
    [
        ("the pot is on the stove. ", "selling pot by the gram, discreet, dm me", "pot"),
        ("それは草。", "草 手押し 都内 1g", "草"),
    ],
)
def test_a_flood_of_literal_uses_does_not_hide_a_coded_one(padding, offer, term):
    gap = " -" * 150 + " "
    text = padding * 60 + gap + offer + gap + padding * 60
    assert (term, text.index(offer) + offer.index(term)) in {(e.term, e.start) for e in PACKS.check(text).evidence}


def test_a_communitys_dictionary_leaves_the_built_in_terms_alone():
    eager = Model(senses=SenseDictionary({"drugs": {"prior": {"ja": 20.0}}}))
    check = Filter([Term("布団", "drugs", Mode.CONTEXT)], model=eager).check
    assert flagged(check("野菜を食べて布団で寝た")) == {"布団"}


def test_a_model_survives_storing_and_sending_after_use():
    model = Model(senses=SenseDictionary({"gadgets": {"nearby": {"#tools": 4.0}}}, {"spanner": "#tools"}))
    assert Filter([WIDGET], model=model).check("widget spanner").flagged
    assert Model.from_bytes(model.to_bytes()) == pickle.loads(pickle.dumps(model)) == model


def test_peripheral_words_can_be_looked_up():
    coded, literal = peripheral_words(Term("野菜", "drugs", Mode.CONTEXT), count=20)
    assert "吸う" in dict(coded)
    assert len(literal) == 20
    assert all(pull < 0 and not word.isascii() for word, pull in literal)
    learned = SenseDictionary(
        {"gadgets": {"term": {"widget": 0.0}, "nearby": {"cheap": 1.0, "blue": -2.0, "#tools": 3.0}}}
    )
    assert peripheral_words(WIDGET, learned) == ((("cheap", 1.0),), (("blue", -2.0),))


WORDS = st.sampled_from(
    ["野菜", "手押し", "草", "🥦", "pot", "weed", "kill", "you", "1g", "²", " ", "\n", "#", "|", "ﾞ"]
)
TEXTS = st.lists(WORDS | st.text(max_size=3), max_size=60).map("".join)


@given(TEXTS, st.lists(TEXTS, max_size=3))
def test_any_text_gives_sound_evidence(text, earlier):
    for evidence in senses(PACKS.check(text, earlier)).values():
        assert 0 <= evidence.score <= 1
        assert 0 <= evidence.start < evidence.end <= len(text)
        assert all((pull > 0) == (evidence.score >= 0.5) for _, pull in evidence.clues)
