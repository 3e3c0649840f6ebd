"""What the handler of a command or a button is given."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Literal

from ingo_bot.cards import Button, Card, Reply
from ingo_bot.delivery.worker import OutboxWorker
from ingo_bot.errors import Refusal
from ingo_bot.events import Caller
from ingo_bot.recent import Recent
from ingo_bot.services.cases.service import CaseService
from ingo_bot.services.community import Community
from ingo_bot.services.history import HistoryService
from ingo_bot.services.intake.service import IntakeService
from ingo_bot.services.learning.trainer import Trainer
from ingo_bot.services.lexicon.service import LexiconService
from ingo_bot.services.policy import PolicyService
from ingo_bot.services.privacy import PrivacyService
from ingo_bot.wording import Wording

Access = Literal["anyone", "moderator", "admin"]
Work = Callable[["Call"], Awaitable[Reply]]

KEPT_SHORTCUTS = 10_000


@dataclass(frozen=True)
class Services:
    """The services that live as long as the bot. The others hold no state, and are made for each call."""

    intake: IntakeService
    history: HistoryService
    trainer: Trainer
    privacy: PrivacyService
    outbox: OutboxWorker
    shortcuts: Recent[tuple[str, str], Work] = field(default_factory=lambda: Recent(KEPT_SHORTCUTS))


@dataclass(frozen=True)
class Call:
    """One command or click."""

    services: Services
    community: Community
    caller: Caller

    @property
    def user(self) -> str:
        return self.caller.member.id

    @property
    def say(self) -> Wording:
        return self.community.wording(self.caller.language)

    @property
    def cases(self) -> CaseService:
        return CaseService(self.community, self.caller.member)

    @property
    def lexicon(self) -> LexiconService:
        return LexiconService(self.community, self.user, self.services.history)

    @property
    def policy(self) -> PolicyService:
        return PolicyService(self.community, self.user)

    def may(self, access: Access) -> bool:
        member = self.caller.member
        is_moderator = self.community.config.is_moderator(member)
        return access == "anyone" or (is_moderator and (member.admin or access != "admin"))

    def require(self, access: Access) -> None:
        if not self.may(access):
            raise Refusal(f"only_{access}")

    def done(self, key: str, /, *buttons: Button, **values: object) -> Reply:
        """An answer of one sentence."""
        return Reply((Card(text=self.say(key, **values), buttons=buttons, tone="good"),))
