import pytest

from bot.chat import SALES
from ingo_bot.summary import summarise
from ingo_lexicon.errors import IngoError


async def test_the_summary_of_a_running_bot(chat, learner):
    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.click(await chat.say("zorblax"), "Confirm")
    await chat.run("retrain")
    summary = summarise(chat.settings)
    assert [(case.category, case.status, case.content.text) for case in summary.cases] == [
        ("drugs", "confirmed", "zorblax")
    ]
    assert str(summary.zone) == "UTC"
    assert summary.proposals[0].suggestion.examples[0].text == "quuxel in stock"
    assert [(run.version, run.outcome) for run in summary.runs] == [(summary.live_version, "accepted")]
    with pytest.raises(IngoError, match="The bot knows: slack:one"):
        summarise(chat.settings, "two")
