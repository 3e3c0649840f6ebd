"""The tokens' workspace, with a cache of its users and user groups."""

import asyncio
import hashlib
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from time import monotonic
from typing import Any

from slack_sdk.web.async_client import AsyncWebClient

from ingo_bot.events import Caller, Language, Member
from ingo_bot.platform import PlatformError
from ingo_plugins.extraction import Json
from ingo_plugins.slack.errors import SlackError, api_errors, pages

NAME = "slack"

# All set by hand; times are in seconds.
_LOOKUP_TIMEOUT = 1.5  # an event must be acknowledged within three
_AUTHOR_TTL = 3600  # user_change events bring changes sooner
_CALLER_TTL = 30
_CALLER_TTL_IN_OUTAGE = 600
_GROUPS_TTL = 300
_USERS_CACHED = 50_000
_USERS_LISTED = 10_000  # users.list allows 20 pages a minute
_AUTHOR_LOOKUPS_A_MINUTE = 70  # of users.info's 100; the rest is kept for moderators, above all in a raid


@dataclass(slots=True)
class _User:
    name: str = ""
    admin: bool = False
    automated: bool = False
    outsider: bool = False
    full_member: bool = False  # neither a guest nor an outsider
    joined: datetime | None = None  # known only from a team_join event
    language: Language | None = None
    seen: float = float("-inf")
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)  # keeps one author's events in order


class Workspace:
    def __init__(self, client: AsyncWebClient) -> None:
        self.client = client
        # Names the installation even after Slack has stopped answering for it.
        self.account = f"{NAME}:{hashlib.sha256(str(client.token).encode()).hexdigest()[:16]}"
        self.team = self.url = self.user = self.bot = ""
        self.scopes: set[str] = set()
        self.org_wide = False  # installed for a whole Enterprise organisation
        self._users: OrderedDict[str, _User] = OrderedDict()
        self._groups: dict[str, str] = {}
        self._roles: dict[str, frozenset[str]] = {}
        self._groups_due = self._groups_awaited = self._minute_ends = self._busy_until = self._listing_due = 0.0
        self._lookups = 0

    @property
    def community(self) -> str:
        return f"{NAME}:{self.team}"

    async def identify(self) -> None:
        with api_errors():
            found = await self.client.auth_test()
        self.team, self.url, self.user, self.bot = found["team_id"], found["url"], found["user_id"], found["bot_id"]
        self.scopes, self.org_wide = scopes_of(found.headers), bool(found.get("is_enterprise_install"))

    def name_of(self, id: str) -> str:
        """A user's or a group's name, if it is known without a request."""
        return self._users[id].name if id in self._users else self._groups.get(id, "")

    def is_own(self, message: Json) -> bool:
        """Whether the bot posted a message, or caused a notice."""
        return message.get("bot_id") == self.bot or message.get("user") == self.user

    def is_full_member(self, id: str) -> bool:
        """Whether a user is known to be neither a guest nor from another organisation."""
        return id in self._users and self._users[id].full_member

    def remember(self, user: Json, joined: datetime | None = None) -> None:
        person, profile = self._person(user["id"]), user.get("profile", {})
        in_organisation = user.get("enterprise_user", {})
        person.outsider = self.team not in {user.get("team_id"), *in_organisation.get("teams", ())}
        person.full_member = not (person.outsider or user.get("is_restricted") or user.get("is_ultra_restricted"))
        person.joined = joined or person.joined
        person.name = profile.get("display_name") or profile.get("real_name") or user.get("name", "")
        # An outsider's flags are about their own workspace.
        flags = [record.get(flag) for record in (user, in_organisation) for flag in ("is_admin", "is_owner")]
        person.admin = any(flags) and not (person.outsider or user.get("deleted"))
        person.automated = bool(user.get("is_bot")) or user["id"] == "USLACKBOT"
        if "locale" in user:
            person.language = "ja" if user["locale"].startswith("ja") else "en"
        person.seen = monotonic()

    def forget_groups(self) -> None:
        self._groups_due = 0

    async def author(self, id: str, team: str | None = None) -> Member:
        """A message's author, from the cache or a brief look-up. If that fails, only the id is known."""
        person = self._person(id)
        async with person.lock:
            await self._refresh_groups()
            if monotonic() - person.seen > _AUTHOR_TTL and self._may_look_up():
                with suppress(PlatformError):
                    await self._look_up(id)
        if not person.name and team:
            person.outsider = team != self.team
        return self._member(id, person)

    async def caller(self, id: str, channel: str) -> Caller:
        """The sender of a command or click, with fresh rights. Raises PlatformError if they cannot be looked up."""
        person = self._person(id)
        await self._refresh_groups()
        if (age := monotonic() - person.seen) > _CALLER_TTL:
            try:
                await self._look_up(id)
            except PlatformError as error:
                if not error.temporary or age > _CALLER_TTL_IN_OUTAGE:
                    raise
        return Caller(self.community, channel, self._member(id, person), person.language)

    async def admins(self) -> set[str]:
        """The admins in the cache or, if that has fewer than two, among the first ten thousand users."""
        admins = {id for id, person in self._users.items() if person.admin}
        if len(admins) < 2 and monotonic() >= self._listing_due:
            listed = 0
            async for user in pages("members", self.client.users_list, limit=999, include_locale=True):
                self.remember(user)
                admins |= {user["id"]} if self._users[user["id"]].admin else set()
                if (listed := listed + 1) == _USERS_LISTED:
                    break
            self._listing_due = monotonic() + _AUTHOR_TTL
        return admins

    def _member(self, id: str, person: _User) -> Member:
        roles = self._roles.get(id, frozenset())
        return Member(id, person.name, roles, person.admin, person.automated, person.outsider, joined=person.joined)

    def _person(self, id: str) -> _User:
        if id in self._users:
            self._users.move_to_end(id)
        else:
            self._users[id] = _User()
            if len(self._users) > _USERS_CACHED:
                self._users.popitem(last=False)
        return self._users[id]

    def _may_look_up(self) -> bool:
        if (now := monotonic()) > self._minute_ends:
            self._minute_ends, self._lookups = now + 60, 0
        self._lookups += 1
        return self._lookups <= _AUTHOR_LOOKUPS_A_MINUTE and now >= self._busy_until

    async def _look_up(self, id: str) -> None:
        try:
            with api_errors():
                found = await asyncio.wait_for(self.client.users_info(user=id, include_locale=True), _LOOKUP_TIMEOUT)
        except PlatformError as error:
            if error.temporary:
                self._busy_until = monotonic() + (error.retry_after or 10)
            raise
        self.remember(found["user"])

    async def _refresh_groups(self) -> None:
        """Reload the user groups when they are due, waiting only briefly for the answer."""
        if (now := monotonic()) >= self._groups_due:
            self._groups_due, self._groups_awaited = now + _GROUPS_TTL, now + _LOOKUP_TIMEOUT / 2
            self._loading = asyncio.create_task(self._load_groups())
        if now < self._groups_awaited and not self._loading.done():
            await asyncio.wait([self._loading], timeout=self._groups_awaited - now)

    async def _load_groups(self) -> None:
        """User groups are Slack's roles. A free workspace has none."""
        try:
            with api_errors():
                groups = (await self.client.usergroups_list(include_users=True))["usergroups"]
        except SlackError:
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
