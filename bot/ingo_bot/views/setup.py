"""The answer to `setup`."""

from collections.abc import Iterator

from ingo_bot.cards import Button, Card, Field, Ref
from ingo_bot.domain.presets import PRESETS
from ingo_bot.platform import Ability
from ingo_bot.services.community import Community
from ingo_bot.views.status import collection_line
from ingo_bot.wording import Wording


def setup_cards(community: Community, say: Wording) -> Iterator[Card]:
    """What has been set, and then a question for each choice that is still open."""
    config = community.config
    fields = (
        Field(say("status_card.alerts"), (Ref("channel", config.alerts or ""),)),
        Field(say("setup.time"), say("setup.time_text", time=say.time(community.now()))),
        Field(say("status_card.learning"), collection_line(community, say)),
    )
    yield Card(say("setup.title"), say("setup.text"), fields=fields, tone="good")
    if not config.preset:
        kinds = tuple(Button(say.name("kind", kind), f"preset:{kind}") for kind in PRESETS)
        yield Card(say("setup.kind.title"), say("setup.kind.text"), buttons=kinds)
    if not config.pings:
        targets = ("me", "moderators") if config.moderators else ("me",)
        pings = tuple(Button(say(f"setup.ping.{whom}"), f"ping:{whom}") for whom in targets)
        yield Card(say("setup.ping.title"), say("setup.ping.text"), buttons=pings)
    if Ability.JOIN in community.abilities and not config.joins_channels:
        yield Card(say("setup.join.title"), say("setup.join.text"), buttons=(Button(say("setup.join.all"), "join"),))
