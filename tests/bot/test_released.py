"""What version 0.1.0 stored still opens, whole.

`released/` has a database that it wrote, a backup of that, their key, and the buttons of the cards that it posted. The
chat is invented. Never write these files again with a later version.
"""

import gzip
import json
import shutil
from pathlib import Path

import pytest

from bot.chat import BOB, Chat, Posted, model_in_service, words
from ingo_bot.backup import restore
from ingo_bot.cards import Card

RELEASED = Path(__file__).with_name("released")
BUTTONS = {card["title"]: card["buttons"] for card in json.loads((RELEASED / "cards.json").read_bytes())}


def unpack(name, target):
    target.write_bytes(gzip.decompress((RELEASED / f"{name}.gz").read_bytes()))
    return target


@pytest.fixture
async def released(tmp_path):
    chat = Chat(tmp_path)
    chat.clock.advance(hours=1)
    chat.service.posted = [Posted(chat.id, "mods", Card(title), "") for title in BUTTONS]
    shutil.copy(RELEASED / "ingo.key", tmp_path)
    yield chat
    await chat.stop()


@pytest.mark.parametrize("restoring", [False, True])
async def test_its_database_and_its_backup_open_whole(released, tmp_path, restoring):
    chat = released
    unpack("ingo.db", tmp_path / "ingo.db")
    if restoring:
        assert restore(chat.settings, unpack("backup.db", tmp_path / "backup"), replace=True) == []
    await chat.start()
    expected = {
        "status": ["Open cases: 14 · suggestions: 1", "Messages collected: 615", "Model: v1", "Alerts go to: @mods"],
        "queue": ["Appeal in case #2", "it is my cat's name", "[zorblax] by the gymnasium", "Reported by: @bob"],
        "list": [
            "zorblax — Drugs · always",
            "青い ゾル — Drugs · context · severity high · 新種",
            "cocaine — Drugs · allow",
        ],
        "policy show": ["Admins @cat", "Exempt: @staff", "10 minutes", "Warn → Timeout (1 hour)", "@market → Delete"],
        "suggestions": ["New codeword? quuxel", "[quuxel]"],
        "stats": ["1 confirmed, 1 not harmful, 14 open"],
        "log": ["@admin started retraining"],
    }
    for line, parts in expected.items():
        answer = await chat.run(line)
        assert [part for part in parts if part not in answer] == []
    assert model_in_service(chat).senses
    assert await chat.say("the zorblax museum opens") is None
    assert "Reverted" in await chat.run("revert 4")
    assert "“cocaine”" in await chat.run("check cocaine")


async def test_the_buttons_on_its_cards_still_work(released, tmp_path):
    async def press(title, label):
        reply = await chat.bot.click(chat.caller(), BUTTONS[title][label])
        await chat.bot.idle()
        return reply

    unpack("ingo.db", tmp_path / "ingo.db")
    chat = await released.start()
    await press("Case #1: Drugs", "Delete")
    await press("Appeal in case #2", "Grant appeal")
    assert chat.service.actions == [("delete", "open"), ("warn", "ann"), ("warn", BOB.id)]  # the ladder, the answer
    assert "granted your appeal" in words(chat.service.warnings[-1])
    assert "Delete: done" in words(chat.cards[0])
    assert "is allowed from now on" in words(await press("Case #3: Drugs", "Allow the phrase"))
    assert "Applied to 12 cases" in words(await press("12 alerts in quick succession", "Confirm all"))
    assert "Added “quuxel”" in words(await press("New codeword? quuxel", "Approve"))


async def test_its_backup_restores_on_a_new_machine_with_collection_off(released, tmp_path):
    assert restore(released.settings, unpack("backup.db", tmp_path / "backup")) == [released.id]
    chat = await released.start()
    assert "[zorblax] by the gymnasium" in await chat.run("queue")
    await chat.bot.services.privacy.expire()
    await chat.bot.idle()
    assert model_in_service(chat).senses
    assert "Learning: Off" in await chat.run("status")
    assert chat.cards[-1].title == "Collection is off after a restore"
