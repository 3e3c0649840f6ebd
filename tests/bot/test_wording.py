import re
from pathlib import Path
from string import Formatter

import pytest

import ingo_bot
from bot.chat import words
from ingo_bot.commands import COMMANDS
from ingo_bot.wording import phrase

ENGLISH, JAPANESE = phrase.sentences("en"), phrase.sentences("ja")


def values(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name}


def test_both_catalogues_have_the_same_keys_and_values():
    assert {key: values(text) for key, text in ENGLISH.items() if not key.endswith("_one")} == {
        key: values(text) for key, text in JAPANESE.items()
    }


def test_every_key_in_the_code_is_in_the_catalogue():
    code = "".join(path.read_text(encoding="utf-8") for path in Path(ingo_bot.__file__).parent.rglob("*.py"))
    used = set(re.findall(r'(?:say|done)\(\s*"([\w.]+)"', code))
    used |= {f"error.{key}" for key in re.findall(r'Refusal\(\s*"(\w+)"', code)}
    assert len(used) > 100
    assert used <= set(ENGLISH)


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


@pytest.mark.parametrize(
    "written",
    [
        *("/(あ/", "/あ*/", "/(?=あ)/", "???", "あ" * 300, "[\n]", "あ,い\nう", '"あ'),
        *(f"term,mode,severity\n{row}" for row in ("あ,い,", "あ,,い", ",allow,", "あ,,,い", '"あ', "あ,,\nあ,allow,")),
        *(b"\x1f\x8b\x08", b"\0" * 99),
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
