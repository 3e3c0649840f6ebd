"""What the tests of the two example hosts share."""

from pathlib import Path

from fakes.loopback import until

EXAMPLES = Path(__file__).parents[2] / "examples"


async def converse(chat):
    """The host answers `ping`, and ingo does its work on the very same message."""
    await chat.command("setup")
    await chat.say("ann", "!ping selling cocaine")
    await chat.say("ann", "good morning")
    assert [card.text for card in await until(lambda: chat.fake.posted(chat.channel("general")))] == ["pong"]
    await chat.click(chat.alert, "Confirm")
    assert "Confirmed" in chat.alert
