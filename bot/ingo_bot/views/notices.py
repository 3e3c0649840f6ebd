"""What the bot tells the moderators unasked."""

from collections.abc import Mapping

from ingo_bot.cards import Card
from ingo_bot.wording import Wording

_GOOD_NEWS = ("accepted", "received", "frozen", "received_frozen")


def notice_card(key: str, values: Mapping[str, object], say: Wording) -> Card:
    # A value may be a table of translations.
    values = {name: value[say.language] if isinstance(value, dict) else value for name, value in values.items()}
    return Card(
        say(f"notice.{key}.title", **values),
        say(f"notice.{key}.text", **values),
        tone="good" if key in _GOOD_NEWS else "warning",
    )
