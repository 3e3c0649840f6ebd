"""Both languages are complete, and nothing that can be typed breaks a command or a quote."""

import re
from pathlib import Path
from string import Formatter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ingo_bot
from bot.chat import words
from ingo_bot.commands import COMMANDS, SIGNATURES
from ingo_bot.commands.line import find_command, parse
from ingo_bot.errors import Refusal
from ingo_bot.views.parts import quote
from ingo_bot.wording import catalogue
from ingo_lexicon.categories import CATEGORIES

ENGLISH, JAPANESE = catalogue("en"), catalogue("ja")


def values(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def test_both_catalogues_have_the_same_keys_and_values():
    assert {key: values(text) for key, text in ENGLISH.items() if not key.endswith("_one")} == {
        key: values(text) for key, text in JAPANESE.items()
    }
    assert {f"category.{name}" for name in CATEGORIES} <= set(JAPANESE)


def test_every_key_in_the_code_is_in_the_catalogue():
    code = "".join(path.read_text(encoding="utf-8") for path in Path(ingo_bot.__file__).parent.rglob("*.py"))
    used = set(re.findall(r'(?:say|done)\(\s*"([\w.]+)"', code))
    used |= {f"error.{key}" for key in re.findall(r'Refusal\(\s*"(\w+)"', code)}
    assert len(used) > 100
    assert used <= set(ENGLISH)


def test_the_commands_fit_discord():
    assert len({signature.name.split()[0] for signature in SIGNATURES}) <= 25
    described = [*SIGNATURES, *(option for signature in SIGNATURES for option in signature.options)]
    assert all(len(text) <= 100 for item in described for text in item.help.values())
    assert sum(len(item.name) + max(map(len, item.help.values())) for item in described) < 7000


@pytest.mark.parametrize("language", ["en", "ja"])
async def test_every_command_answers_in_the_communitys_language(chat, learner, language):
    await chat.run(f"setup {language}")
    await chat.run("collect on")
    await chat.say("zorblax")
    for name, command in COMMANDS.items():
        required = {
            p.name: (*p.choices, "2" if p.kind == "number" else "zorblax")[0] for p in command.parameters if p.required
        }
        answer = words(await chat.bot.command(chat.caller(), name, required))
        await chat.bot.idle()
        assert answer
        assert bool(re.search("[ぁ-ん]", answer)) == (language == "ja"), name


@given(st.sampled_from(sorted(COMMANDS)), st.text(' "“「」<>@#:/=\n　aon1１') | st.text())
def test_any_line_is_parsed_or_refused(name, rest):
    try:
        command, rest = find_command(f"{name} {rest}", COMMANDS)
        arguments = parse(command, rest, lambda kind, word: word)
    except Refusal as refusal:
        assert f"error.{refusal.key}" in ENGLISH
    else:
        assert set(arguments) <= {parameter.name for parameter in command.parameters}


@given(st.text("ab", min_size=1, max_size=80), st.data())
def test_a_quote_keeps_its_first_hit_and_its_marks_are_ordered(text, data):
    spans = data.draw(st.lists(st.tuples(*[st.integers(0, len(text))] * 2).map(sorted), min_size=1))
    shown = quote(text, spans, limit=20)
    edges = [edge for mark in shown.marks for edge in mark]
    assert edges == sorted(set(edges))
    assert len(shown.text) <= 22
    hit = text[slice(*spans[0])][:20]
    assert not hit or any(hit in shown.text[slice(*mark)] for mark in shown.marks)


@pytest.mark.parametrize(
    "written",
    [
        *("/(あ/", "/あ*/", "/(?=あ)/", "???", "あ" * 300, "[\n]", "あ,い\nう", '"あ', "あ,drugs,always"),
        *(f"term,mode,severity\n{row}" for row in ("あ,い,", "あ,,い", ",allow,", "あ,,,い", '"あ', "あ,,\nあ,allow,")),
        *(b"PK\x03\x04", b"\x1f\x8b\x08", b"\0" * 99),
    ],
)
async def test_what_is_wrong_with_a_lexicon_is_told_in_japanese(chat, written):
    await chat.run("setup ja")
    file = written if isinstance(written, bytes) else written.encode()
    answer = words(await chat.bot.command(chat.caller(), "lexicon import", {"file": file, "file_name": "表.txt"}))
    assert "何も取り込んでいません。表.txt" in answer
    assert not re.search("[a-z]+ [a-z]+", answer)


async def test_so_is_what_is_wrong_with_a_pattern(chat):
    await chat.run("setup ja")
    assert (
        await chat.run("add /あ(?=い)/")
        == "この語は登録できません。/あ(?=い)/ の「(?=」は、RE2 の正規表現として使えません。"
    )
