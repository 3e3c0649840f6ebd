"""Consent and erasure: collection, forget-me, expiry, and the bot's removal from a community."""

import asyncio
from dataclasses import dataclass, field

from ingo_bot.clock import DAY, GuardedClock
from ingo_bot.errors import StoreError, log_failure
from ingo_bot.services.community import Community, CommunityRegistry
from ingo_bot.services.erasure import abandon_actions, expire_some, finish_forgetting, forget_some
from ingo_bot.services.intake.service import IntakeService
from ingo_bot.services.learning.trainer import Trainer
from ingo_bot.settings import Settings
from ingo_bot.store import overview
from ingo_bot.store.records import Records
from ingo_bot.store.store import Store

GRACE_DAYS = 7  # from the bot's removal to the erasure; Slack allows 14 business days
LONGEST_WAIT = 7 * DAY  # a job that is due later than this was queued under a wrong clock


@dataclass
class PrivacyService:
    settings: Settings
    store: Store
    clock: GuardedClock
    communities: CommunityRegistry
    intake: IntakeService
    trainer: Trainer
    erasures: set[asyncio.Task[None]] = field(default_factory=set)  # those that run in the background

    async def start_collecting(self, community: Community, user: str) -> None:
        await self._expire(community.id)  # what the last `stop_collecting` has yet to erase must not stay
        since = community.config.collecting_since if community.collects else self.store.now()
        fields = {"collecting_since": since, "collecting_untrained": not self.settings.may_learn(community.id)}
        await community.configure(user, "collect", "on", lambda _: dict(fields))

    async def stop_collecting(self, community: Community, user: str) -> int:
        """Returns how many messages are left to erase. That goes on in the background, and after a restart."""
        await community.configure(user, "collect", "off", lambda _: {"collecting_since": None})
        await self.trainer.stop(community.id)
        await self.trainer.close_interrupted()
        await self.intake.flush()
        count = await community.read(lambda records: records.messages.count())
        self.erasures.add(task := asyncio.create_task(self.expire([community.id])))
        task.add_done_callback(self.erasures.discard)
        return count

    async def forget(self, community: Community, user: str) -> int:
        """Erase a member's text, and return the number of records that held it."""
        id, store = community.id, self.store
        await self.intake.flush()
        self.intake.forget(id, user)
        community.names.pop(user, None)
        count = await store.erase(id, lambda records: forget_some(records, user))
        chunks = await store.read(id, lambda records: records.messages.written_by(user))
        while chunks:  # a chunk that has expired meanwhile ends one erasure, but not the work
            count += await store.erase(id, lambda records: records.messages.erase(chunks.pop()) if chunks else 0)
        await store.write(id, lambda records: finish_forgetting(records, user))
        await self._expire(id)
        await community.load_excuses()
        await store.scrub()
        return count

    async def erase_channel(self, community: str, channel: str) -> None:
        self.intake.windows.close(community, channel)
        await self.intake.writer.messages.flush()
        await self.store.erase(community, lambda records: records.messages.delete_some_in(channel))

    async def leave(self, community: str) -> None:
        """The bot has been removed. Collected messages go now, and all else after the grace period."""

        def note(records: Records) -> float | None:
            if records.leave():
                records.set_config(records.config().model_copy(update={"collecting_since": None}))
                records.audit.add(None, "left")
                abandon_actions(records)
            return records.left_at()

        self.communities.loaded.pop(community, None)
        self.intake.forget(community)
        await self.trainer.stop(community)
        left_at = await self.store.write(community, note)
        self.communities.loaded.pop(community, None)  # an event on its way may have loaded it again
        # The service has just answered over TLS, which it would not have done under a clock that is far out.
        if left_at is not None and left_at + GRACE_DAYS * DAY <= self.store.now():
            await self.store.write(community, Records.begin_erasure)
        await self.expire([community])

    async def expire(self, communities: list[str] | None = None) -> None:
        """Erase all that may no longer be kept, in these communities or in all."""
        try:
            self.intake.windows.expire(self.store.now())
            for id in communities or await self.store.read_all(overview.communities):
                try:
                    await self._expire(id)
                except StoreError:
                    raise
                except Exception as error:  # one damaged row must not keep every later community's text
                    log_failure(f"Expiry in {id}", error)
            await self.store.write_all(lambda db: overview.set_checkpoint(db, self.clock.checkpoint), durable=False)
            if self.store.needs_scrub:
                await self.store.scrub()
        except StoreError as error:
            log_failure("Expiry", error)

    async def _expire(self, id: str) -> None:
        now = self.clock.now()

        def is_to_be_erased(records: Records) -> bool:
            records.outbox.release(records.now + LONGEST_WAIT)
            if (left_at := records.left_at()) is not None and left_at + GRACE_DAYS * DAY <= now:
                records.begin_erasure()
            return records.is_being_erased()

        if await self.store.write(id, is_to_be_erased):
            await self.store.erase(id, Records.erase_some)
            self.communities.loaded.pop(id, None)
            return
        erased = await self.store.erase(id, lambda records: expire_some(records, self.settings, now))
        if erased and (community := self.communities.loaded.get(id)):
            await community.load_excuses()
