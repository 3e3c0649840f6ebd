"""The optional /health and /metrics endpoints. They give counts only: no community, member or text."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from ingo_bot.errors import StoreError
from ingo_lexicon.errors import IngoError

if TYPE_CHECKING:
    from ingo_bot.bot import Bot


async def metrics(bot: "Bot") -> str:
    """In Prometheus's text format."""
    intake = bot.intake
    unsent = await bot.store.read_all(lambda db: db.table("outbox").count)
    rows = (
        ("messages_total", "Messages checked.", bot.counts["messages"]),
        ("cases_total", "Cases opened.", bot.counts["cases"]),
        ("collected_total", "Messages collected.", bot.counts["collected"]),
        ("commands_total", "Commands, clicks and reports.", bot.counts["commands"]),
        ("deliveries_total", "Outbox jobs done.", bot.counts["deliveries"]),
        ("delivery_failures_total", "Outbox jobs put off for another try.", bot.counts["delivery_failures"]),
        ("shed_total", "Messages not collected.", intake.shed.total()),
        ("missed_total", "Messages not checked, or whose case was lost.", intake.missed.total()),
        ("cases_waiting", "Cases not yet stored.", len(intake.cases.waiting)),
        ("messages_waiting", "Collected messages not yet stored.", len(intake.messages.waiting)),
        ("outbox_jobs", "Cards and actions not yet sent.", unsent),
        ("channels_refusing", "Moderators' channels that take no cards.", len(bot.courier.refused)),
        ("communities", "Communities in memory.", len(bot.communities.loaded)),
        ("runs", "Retraining runs going or waiting.", len(bot.trainer.runs)),
    )
    return "".join(
        f"# HELP ingo_{name} {help}\n# TYPE ingo_{name} {'counter' if name.endswith('_total') else 'gauge'}\n"
        f"ingo_{name} {value}\n"
        for name, help, value in rows
    )


async def is_healthy(bot: "Bot") -> bool:
    try:
        await bot.store.read_all(lambda db: db.table("meta").count)
    except StoreError:
        return False
    return not (bot.intake.cases.error or bot.intake.messages.error)


@asynccontextmanager
async def serve(bot: "Bot") -> AsyncIterator[int]:
    """Listen as the settings say, and give the port."""
    from aiohttp import web  # most bots never serve

    async def health(_: web.Request) -> web.Response:
        healthy = await is_healthy(bot)
        return web.Response(text="ok\n" if healthy else "the database is failing\n", status=200 if healthy else 503)

    async def prometheus(_: web.Request) -> web.Response:
        return web.Response(text=await metrics(bot), headers={"Content-Type": "text/plain; version=0.0.4"})

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", prometheus)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    host, port = bot.settings.http_host, bot.settings.http_port
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise IngoError(f"Cannot listen on {host}:{port} (http_host, http_port): {error.strerror}") from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
