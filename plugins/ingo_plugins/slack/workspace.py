"""The workspace that the tokens belong to, and who is in it."""

import asyncio
import hashlib
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import Any

from slack_sdk.web.async_client import AsyncWebClient

from ingo_bot.events import Caller, Language, Member
from ingo_bot.platform import PlatformError
from ingo_plugins.payloads import Json
from ingo_plugins.slack.errors import Refused, translated

NAME = "slack"

_PATIENCE = 1.5  # seconds; an event must be acknowledged within three
_AUTHOR_TTL = 3600  # user_change events bring changes sooner
_CALLER_TTL = 30
_CALLER_TTL_IN_OUTAGE = 600
_GROUPS_TTL = 300
_PEOPLE_KEPT = 50_000
_AUTHOR_LOOKUPS_A_MINUTE = 70  # of users.info's 100; the rest is kept for moderators, above all in a raid


@dataclass(slots=True)
class _Person:
    name: str = ""
    admin: bool = False
    automated: bool = False
    outsider: bool = False
    language: Language | None = None
    seen: float = float("-inf")
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)  # keeps one author's events in order


class Workspace:
    def __init__(self, client: AsyncWebClient) -> None:
        self.client = client
        # Names the installation even after Slack has stopped answering for it.
        self.account = f"{NAME}:{hashlib.sha256(str(client.token).encode()).hexdigest()[:16]}"
        self.team = self.url = self.user = self.bot = ""
        self.scopes: set[str] = set()
        self._people: OrderedDict[str, _Person] = OrderedDict()
        self._groups: dict[str, str] = {}
        self._roles: dict[str, frozenset[str]] = {}
        self._groups_due = self._groups_awaited = self._minute_ends = self._busy_until = 0.0
        self._lookups = 0

    @property
    def community(self) -> str:
        return f"{NAME}:{self.team}"

    async def identify(self) -> None:
        with translated():
            found = await self.client.auth_test()
        self.team, self.url, self.user, self.bot = found["team_id"], found["url"], found["user_id"], found["bot_id"]
        self.scopes = scopes_of(found.headers)

    def name_of(self, id: str) -> str:
        """A user's or a group's name, if it is known without a request."""
        return self._people[id].name if id in self._people else self._groups.get(id, "")

    def learn(self, user: Json) -> None:
        person, profile = self._person(user["id"]), user.get("profile", {})
        teams = {user.get("team_id"), *user.get("enterprise_user", {}).get("teams", ())}
        person.outsider = self.team not in teams
        person.name = profile.get("display_name") or profile.get("real_name") or user.get("name", "")
        # An outsider's flags are about their own workspace.
        person.admin = not person.outsider and any(user.get(flag) for flag in ("is_admin", "is_owner"))
        person.automated = bool(user.get("is_bot")) or user["id"] == "USLACKBOT"
        if "locale" in user:
            person.language = "ja" if user["locale"].startswith("ja") else "en"
        person.seen = monotonic()

    def forget_groups(self) -> None:
        self._groups_due = 0

    async def author(self, id: str, team: str | None = None) -> Member:
        """As much as can be known of a message's author in good time. The message is read in any case."""
        person = self._person(id)
        async with person.turn:
            await self._refresh_groups()
            if monotonic() - person.seen > _AUTHOR_TTL and self._may_look_up():
                with suppress(PlatformError):
                    await self._look_up(id)
        if not person.name and team:
            person.outsider = team != self.team
        return self._member(id, person)

    async def caller(self, id: str, channel: str) -> Caller:
        """Whoever gives an order, as Slack sees them now."""
        person = self._person(id)
        await self._refresh_groups()
        if (age := monotonic() - person.seen) > _CALLER_TTL:
            try:
                await self._look_up(id)
            except PlatformError as error:
                if not error.temporary or age > _CALLER_TTL_IN_OUTAGE:
                    raise
        return Caller(self.community, channel, self._member(id, person), person.language)

    def _member(self, id: str, person: _Person) -> Member:
        roles = self._roles.get(id, frozenset())
        return Member(id, person.name, roles, person.admin, person.automated, outsider=person.outsider)

    def _person(self, id: str) -> _Person:
        if id in self._people:
            self._people.move_to_end(id)
        else:
            self._people[id] = _Person()
            if len(self._people) > _PEOPLE_KEPT:
                self._people.popitem(last=False)
        return self._people[id]

    def _may_look_up(self) -> bool:
        if (now := monotonic()) > self._minute_ends:
            self._minute_ends, self._lookups = now + 60, 0
        self._lookups += 1
        return self._lookups <= _AUTHOR_LOOKUPS_A_MINUTE and now >= self._busy_until

    async def _look_up(self, id: str) -> None:
        try:
            with translated():
                found = await asyncio.wait_for(self.client.users_info(user=id, include_locale=True), _PATIENCE)
        except PlatformError as error:
            if error.temporary:
                self._busy_until = monotonic() + (error.retry_after or 10)
            raise
        self.learn(found["user"])

    async def _refresh_groups(self) -> None:
        """A slow answer is waited for only briefly, and used once it comes."""
        if (now := monotonic()) >= self._groups_due:
            self._groups_due, self._groups_awaited = now + _GROUPS_TTL, now + _PATIENCE / 2
            self._loading = asyncio.create_task(self._load_groups())
        if now < self._groups_awaited and not self._loading.done():
            await asyncio.wait([self._loading], timeout=self._groups_awaited - now)

    async def _load_groups(self) -> None:
        """User groups are Slack's roles. A free workspace has none."""
        try:
            with translated():
                groups = (await self.client.usergroups_list(include_users=True))["usergroups"]
        except Refused:
            groups = []
        except PlatformError as error:
            self._groups_due = monotonic() + (error.retry_after or 30)
            return
        self._groups = {group["id"]: group.get("handle", "") for group in groups}
        self._roles = {}
        for group in groups:
            for user in group.get("users", ()):
                self._roles[user] = self._roles.get(user, frozenset()) | {group["id"]}


def scopes_of(headers: Any) -> set[str]:
    return {scope.strip() for scope in headers.get("x-oauth-scopes", "").split(",")}
