import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingo_bot.commands import COMMANDS
from ingo_bot.commands.line import find_command, parse
from ingo_bot.errors import Refusal


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("add", "term is missing"),
        ("add ???", "has no letter"),
        ("add /(a/", "not valid RE2"),
        ("add /a*/", "matches every message"),
        ("add " + "a" * 300, "at most 260"),
        ("add quuxel drgus", "“drgus” is not understood"),
        ("add quuxel mode:sometimes", "Choose from: always, context"),
        ("add quuxel harmless", "use mode:allow"),
        ("edit zorblax harmless", "use mode:allow"),
        ("add ZORBLAX", "already listed"),
        ("edit zorblax", "changes nothing"),
        ("remove quuxel", "not in the lexicon"),
        ("list page:0", "whole number"),
        ("revert 1", "not a change"),
        ("frobnicate", "no command"),
        ("policy", "Policy"),
        ("policy strikes 29d", "at most 28d"),
        ("collect maybe", "Choose from: on, off"),
    ],
)
async def test_a_mistake_is_explained(chat, line, answer):
    assert answer in await chat.run(line)


async def test_a_line_typed_on_a_japanese_keyboard(chat):
    await chat.run("ａｄｄ　「青い ゾル」　薬物　文脈で判定　gloss：新種")
    assert "青い ゾル — Drugs · context · severity medium · 新種" in await chat.run("list")


@given(st.sampled_from(sorted(COMMANDS)), st.text(' "“「」<>@#:/=\n　aon1１') | st.text())
def test_any_line_is_parsed_or_refused(name, rest):
    try:
        command, rest = find_command(f"{name} {rest}", COMMANDS)
        arguments = parse(command, rest, lambda kind, word: word)
    except Refusal as refusal:
        assert str(refusal)
    else:
        assert set(arguments) <= {parameter.name for parameter in command.parameters}
