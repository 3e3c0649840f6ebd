"""The optional /health and /metrics endpoints. They give counts only: no community, member or text."""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from types import SimpleNamespace

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily

from ingo_bot.commands.call import Services
from ingo_bot.errors import StoreError
from ingo_bot.services.community import CommunityRegistry
from ingo_bot.settings import Settings
from ingo_bot.store import overview
from ingo_bot.store.store import Store
from ingo_bot.supervisor import Supervisor
from ingo_lexicon.errors import IngoError


@dataclass
class Monitor:
    store: Store
    communities: CommunityRegistry
    services: Services
    supervisor: Supervisor
    counts: Counter[str]

    async def metrics(self) -> str:
        """In Prometheus's text format."""
        writer, counts = self.services.intake.writer, self.counts
        counters = (
            ("messages", "Messages checked.", counts["messages"]),
            ("cases", "Cases opened.", counts["cases"]),
            ("collected", "Messages collected.", counts["collected"]),
            ("commands", "Commands, clicks and reports.", counts["commands"]),
            ("deliveries", "Outbox jobs done.", counts["deliveries"]),
            ("delivery_failures", "Outbox jobs put off for another try.", counts["delivery_failures"]),
            (
                "encoder_skipped",
                "Texts that the encoder had no time for.",
                self.services.intake.rescorer.skipped.total(),
            ),
            ("shed", "Messages not collected.", writer.shed.total()),
            ("missed", "Messages not checked, or whose case was lost.", writer.missed.total()),
        )
        gauges = (
            ("cases_waiting", "Cases not yet stored.", len(writer.cases.waiting)),
            ("messages_waiting", "Collected messages not yet stored.", len(writer.messages.waiting)),
            ("outbox_jobs", "Cards and actions not yet sent.", await self.store.read_all(overview.outbox_size)),
            ("channels_refusing", "Moderators' channels that take no cards.", len(self.services.outbox.refused)),
            ("platforms_disconnected", "Platforms with no connection.", len(self.supervisor.disconnected())),
            ("communities", "Communities in memory.", len(self.communities.loaded)),
            ("runs", "Retraining runs going or waiting.", len(self.services.trainer.runs)),
        )
        families = [
            family(f"ingo_{name}", help, value)
            for family, rows in ((CounterMetricFamily, counters), (GaugeMetricFamily, gauges))
            for name, help, value in rows
        ]
        return generate_latest(SimpleNamespace(collect=lambda: families)).decode()

    async def faults(self) -> list[str]:
        """What makes the bot unhealthy, a line each."""
        try:
            await self.store.read_all(overview.outbox_size)
            failing = self.services.intake.writer.failing
        except StoreError:
            failing = True
        disconnected = [f"no connection to {name}" for name in self.supervisor.disconnected()]
        return ["the database is failing", *disconnected] if failing else disconnected

    @asynccontextmanager
    async def serve(self, settings: Settings) -> AsyncIterator[int]:
        """Listen as the settings say, and give the port."""
        from aiohttp import web  # most bots never serve

        async def health(_: web.Request) -> web.Response:
            faults = await self.faults()
            return web.Response(text="\n".join(faults or ["ok"]) + "\n", status=503 if faults else 200)

        async def metrics(_: web.Request) -> web.Response:
            return web.Response(body=await self.metrics(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})

        app = web.Application()
        app.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
        runner = web.AppRunner(app, access_log=None)
        await runner.setup()
        host, port = settings.http_host, settings.http_port
        try:
            try:
                await web.TCPSite(runner, host, port).start()
            except OSError as error:
                raise IngoError(f"Cannot listen on {host}:{port} (http_host, http_port): {error.strerror}") from None
            yield runner.addresses[0][1]
        finally:
            await runner.cleanup()
