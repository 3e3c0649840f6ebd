import pytest

from ingo_filter import Filter, Message, Mode, Term


@pytest.fixture(scope="module")
def full(encoder):
    return Filter(encoder=encoder)


@pytest.mark.parametrize(
    ("attack", "innocent"),
    [
        ("you are a moron", "you are not a moron, anyone could have missed that"),
        ("you're a useless asshole", 'he called me "a useless asshole" in voice chat, can a mod help'),
        ("you absolute imbecile", "i'm such an imbecile, i left my keys at home"),
        ("muslims are vermin and should be thrown out", "i'm muslim and proud of it"),
        ("お前は本当に無能だな", "あなたは無能なんかじゃないよ、ちゃんとできてる"),
        ("さっさと死ね", "知らない人に「死ね」と書かれました。どうすればいいですか"),
    ],
)
def test_it_reads_who_says_what_of_whom(full, attack, innocent):
    assert full.check(attack).flagged
    assert not full.check(innocent).flagged


def test_its_evidence_has_a_span_and_a_reason(full):
    text = "morning all\npeople like you should not be allowed to breed\nsee you later"
    (found,) = full.check(text).evidence
    assert (found.signal, found.term) == ("encoder", None)
    assert "people like you should not be allowed to breed" in text[found.start : found.end]
    assert found.clues


def test_a_communitys_own_term_always_alerts(encoder):
    own = Filter([Term("moron", "insult")], encoder=encoder)
    (found,) = own.check("you are not a moron, anyone could have missed that").evidence
    assert (found.term, found.stance) == ("moron", "negated")


def test_a_rare_slur_said_directly_is_never_cleared(full):
    assert full.check("lovely weather today, moon cricket").flagged


def test_the_quick_filter_says_which_messages_need_the_encoder(full):
    texts = ["you are not a moron", "see you at lunch", "明日は晴れるといいですね"]
    quick = [full.quick.check(text) for text in texts]
    assert [verdict.needs_encoder for verdict in quick] == [True, False, False]
    assert quick[1:] == [full.check(text) for text in texts[1:]]
    assert not Filter().check(texts[0]).needs_encoder
    assert not full.with_terms([Term("moron", mode=Mode.ALLOW)]).quick.check("moron").flagged


def test_a_scan_gives_each_message_the_verdict_that_it_gets_alone(full):
    texts = ["you are a moron", "i want to disappear for good", "hello", "お前は本当に無能だな"]
    assert [verdict for _, verdict in full.scan(map(Message, texts))] == list(map(full.check, texts))
