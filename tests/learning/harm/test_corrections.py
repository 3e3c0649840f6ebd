from ingo_filter import Filter, Model
from ingo_learning.harm.corrections import learn_corrections
from ingo_learning.results import Decision

IMPLICIT = "nobody wants you here, go back where you came from"
CHAT = [f"{who} {what}" for who in ("we", "you", "they") for what in ("are here", "came back", "want lunch", "go home")]


def learned_score(chosen, text):
    verdict = chosen.check(text)
    return max((e.score for e in verdict.evidence + verdict.dismissed if e.term is None), default=0)


def test_not_harmful_lowers_the_score_and_a_later_confirm_undoes_that():
    dismissed = [Decision(IMPLICIT, False)]
    before = learned_score(Filter(), IMPLICIT)
    assert learned_score(Filter(model=Model(harm=learn_corrections(dismissed, CHAT))), IMPLICIT) < 0.5 < before
    corrected = Model(harm=learn_corrections([*dismissed, Decision(IMPLICIT, True)], CHAT))
    assert learned_score(Filter(model=corrected), IMPLICIT) >= before


def test_confirm_teaches_a_new_insult_and_leaves_ordinary_chat_alone():
    taught = [
        "お前ほんとズンドコベロンだな",
        "このズンドコベロンが",
        "ズンドコベロンは来るなよ",
        "出たなズンドコベロン",
        "ズンドコベロン乙",
    ]
    chat = ["ほんとに楽しかった", "この本がおすすめです", "明日は来るよ"]
    model = Model.from_bytes(Model(harm=learn_corrections([Decision(t, True) for t in taught], chat)).to_bytes())
    assert not Filter().check("またズンドコベロンかよ").flagged
    assert Filter(model=model).check("またズンドコベロンかよ").flagged
    assert not any(Filter(model=model).check(text).flagged for text in chat)


def test_a_confirmed_sale_teaches_no_abuse():
    assert learn_corrections([Decision("selling cocaine tonight", True)], CHAT) == {}


def test_a_confirmed_scam_teaches_scam_and_not_abuse():
    texts = [
        "zorblat tokens for all, join now",
        "get zorblat tokens here",
        "zorblat tokens, last call",
        "free zorblat tokens",
        "zorblat tokens inside",
    ]
    harm = learn_corrections([Decision(text, True, "scam") for text in texts], CHAT)
    assert list(harm) == ["en scam"]
    assert [e.category for e in Filter(model=Model(harm=harm)).check("zorblat tokens here").evidence] == ["scam"]


def test_corrections_keep_no_phrase_that_one_member_wrote():
    texts = [
        "tanaka embezzled money",
        "so tanaka embezzled it",
        "yes tanaka embezzled",
        "tanaka embezzled a lot",
        "ok tanaka embezzled",
    ]
    harm = learn_corrections([Decision(text, True, "insult", "ann") for text in texts], CHAT)
    assert not [name for name in harm["en"] if "tanaka" in name or "embezzled" in name]
