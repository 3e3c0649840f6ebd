"""Setting ingo up in a community, and seeing how it is doing."""

import asyncio

from ingo_bot.cards import Card, Reply
from ingo_bot.commands.call import Call
from ingo_bot.commands.command import command
from ingo_bot.commands.parameter import PAGE, Parameter
from ingo_bot.services.status import StatusService
from ingo_bot.views.setup import setup_cards
from ingo_bot.views.status import log_card, pause_line, problem_cards, status_card
from ingo_lexicon.catalogue import LOCALES

ORDER = 1
LONGEST_PAUSE = 28 * 24 * 60


@command(
    "setup", Parameter("channel", "channel"), Parameter("language", choices=LOCALES), Parameter("timezone", most=64)
)
async def setup(call: Call, channel: str | None = None, language: str | None = None, timezone: str = "") -> Reply:
    community = call.community
    alerts = channel or ((language or timezone) and community.config.alerts) or call.caller.channel
    await call.policy.set_up(alerts, language or call.say.language, timezone)
    await call.services.outbox.resume(community.id)
    say = call.say
    return Reply((*setup_cards(community, say), *problem_cards(await _service(call).problems(say), say)))


@command("status")
async def status(call: Call) -> Reply:
    say, service = call.say, _service(call)
    problems, figures = await asyncio.gather(service.problems(say), service.status())
    return Reply((*problem_cards(problems, say), status_card(call.community, figures, say)))


@command("collect", Parameter("state", required=True, choices=("on", "off")), access="admin")
async def collect(call: Call, state: str) -> Reply:
    if state == "off":
        return call.done("collect.off", count=await call.services.privacy.stop_collecting(call.community, call.user))
    await call.services.privacy.start_collecting(call.community, call.user)
    settings = call.community.settings
    return call.done(
        "collect.on" if settings.may_learn(call.community.id) else "collect.on_frozen", days=settings.retention_days
    )


@command("pause", Parameter("state", choices=("on", "off")), Parameter("minutes", "number", most=LONGEST_PAUSE))
async def pause(call: Call, state: str = "on", minutes: int = 0) -> Reply:
    await call.policy.pause(state == "on", minutes)
    return Reply((Card(text=pause_line(call.community, call.say), tone="warning" if state == "on" else "good"),))


@command("log", PAGE)
async def log(call: Call, page: int = 1) -> Reply:
    entries = await _service(call).log(page)
    return Reply((log.paged(call, log_card(entries, call.say), entries),))


def _service(call: Call) -> StatusService:
    return StatusService(call.community, call.services.intake, call.services.outbox.refused.get(call.community.id))
