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
    assert summary.flags == [("2030-01-01", "drugs", 1)]
    assert [(record.term, record.precision) for record in summary.terms] == [("zorblax", 1.0)]
    assert summary.proposals[0].suggestion.examples[0].text == "quuxel in stock"
    assert [(run.version, run.outcome) for run in summary.runs] == [(summary.live_version, "accepted")]
    with pytest.raises(IngoError, match="The bot knows: slack:one"):
        summarise(chat.settings, "two")
