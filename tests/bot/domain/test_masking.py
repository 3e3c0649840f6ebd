import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.chat import words
from ingo_bot.domain.case import Version
from ingo_bot.domain.masking import masked
from ingo_filter import Evidence


def with_finding(text, category="privacy"):
    return Version(text=text, evidence=(Evidence("harm", None, category, 0, len(text), 0.9, clues=(("12", 1.0),)),))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("he lives at 12 Example Street, call 555-0100", "he lives at •• ••••••• Street, call ••••••••"),
        ("mail her at ann@example.com now", "mail her at ••••••••••••••• now"),
        ("住所は架空市見本町１−２−３です", "住所は•••••••••••です"),
        ("見本町三丁目に住んでる", "••••丁目に住んでる"),
    ],
)
def test_addresses_and_numbers_are_masked(text, shown):
    assert masked(with_finding(text)) == Version(
        text=shown, evidence=(with_finding(text).evidence[0]._replace(clues=()),)
    )
    assert masked(with_finding(text, "insult")).text == text


@given(st.text())
def test_masking_keeps_the_length_and_leaves_no_digit(text):
    shown = masked(with_finding(text)).text
    assert len(shown) == len(text)
    assert not any(character in "0123456789０１２３４５６７８９" for character in shown)


async def test_a_pasted_card_number_is_neither_shown_nor_stored(chat):
    await chat.run("collect on")
    card = await chat.say("here is my card 4111 1111 1111 1111 ok")
    await chat.click(card, "Warn")
    shown = [words(card), await chat.run("queue"), words(chat.service.warnings[0]), await chat.run("add /card/")]
    assert "•••" in shown[0]
    assert not any("1111" in text for text in shown)


async def test_context_masks_what_a_neighbour_pasted(full):
    full.service.history = [full.post("here is my card 4111 1111 1111 1111 ok")]
    assert "here is my card •••" in words(await full.click(await full.say("zorblax"), "Context"))
