import pytest

from ingo_filter import Filter, Term

CHECK = Filter([Term(word, "insult") for word in ("numpty", "cut", "トンチキ", "死ねばいいのに")], packs=False).check


@pytest.mark.parametrize(
    ("text", "stance"),
    [
        ("you are a numpty", ""),
        ("I said you're a numpty", ""),
        ("I'm sure you are a numpty", ""),
        ("no, you numpty", ""),
        ("it's you, numpty, isn't it", ""),
        ("i'm going to cut him", ""),
        ('then "what a numpty" came up', "quoted"),
        ("> you numpty\nwow", "quoted"),
        ("'numpty' is rude", "quoted"),
        ("bob called me a numpty", "reported"),
        ("he wrote this:\nyou numpty", "reported"),
        ("you are not a numpty", "negated"),
        ("she isn't really a numpty", "negated"),
        ("i'm such a numpty", "self"),
        ("what a numpty i am", "self"),
        ("i cut myself again", "self"),
        ("vi har numpty hemma ikväll älskling", "foreign"),
        ("お前はトンチキだ", ""),
        ("トンチキじゃないの？", ""),
        ("俺に話しかけるなトンチキ", ""),
        ("「トンチキ」だって", "quoted"),
        ("トンチキって言われた", "reported"),
        ("君はトンチキじゃないよ", "negated"),
        ("自分なんて死ねばいいのに", "self"),
        ("トンチキな私", "self"),
    ],
)
def test_a_communitys_term_alerts_whatever_its_stance(text, stance):
    assert [evidence.stance for evidence in CHECK(text).evidence] == [stance]


def test_an_offer_is_never_words_about_oneself():
    offer = Filter().check("i'm selling cocaine, dm for prices").evidence[0]
    assert (offer.offer, offer.stance) == (True, "")


@pytest.mark.parametrize("text", ["私なんか死ねばいいのに", "honestly i should kys myself"])
def test_urging_self_harm_on_oneself_is_a_call_for_help(text):
    assert {evidence.category for evidence in Filter().check(text).evidence if evidence.term} == {"welfare"}
