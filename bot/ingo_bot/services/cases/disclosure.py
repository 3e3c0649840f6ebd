"""How much of a case a reader may see."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from ingo_bot.cards import Ref
from ingo_bot.clock import DAY
from ingo_bot.domain.case import WELFARE, Case
from ingo_bot.domain.config import Config
from ingo_bot.domain.record import MemberRecord
from ingo_bot.platform import Ability
from ingo_bot.services.access import is_still_private, readable
from ingo_bot.services.community import Community
from ingo_bot.store.records import Records


@dataclass(frozen=True)
class CaseView:
    """A case without what its reader may not see."""

    case: Case
    abilities: frozenset[Ability]
    private: bool  # it is for one moderator, not for a channel
    withheld: bool  # its text is from a channel that the reader cannot read
    reports: int  # `case.reporters` is empty unless the reader may know them
    record: MemberRecord  # of the author's other cases

    @property
    def choices(self) -> list[str]:
        return self.case.choices(self.abilities)


async def for_moderator(community: Community, cases: Sequence[Case], user: str) -> list[CaseView]:
    """With the text that they can read where it was posted or on its card, and the reporters of others' cases."""
    places = {place for case in cases for place in (case.channel, case.quoted_in) if place}
    allowed = await readable(community, places, Ref("user", user))
    return await _views(community, cases, lambda case: bool(allowed & {case.channel, case.quoted_in}), user)


async def for_channel(community: Community, cases: Sequence[Case], channel: str) -> list[CaseView]:
    """With the text that all who read the channel may see, or that an admin has routed there. Never the reporters."""
    unsure = [case for case in cases if case.quoted_in != channel and case.from_channel]
    allowed = await readable(community, {case.channel for case in unsure}, Ref("channel", channel))
    routes = ((case.channel, community.config.route(case)) for case in unsure if case.channel not in allowed)
    routed = {(source, route.admin) for source, route in routes if route and route.to == channel}
    for source, admin in routed if routed and await is_still_private(community, channel) else ():
        allowed |= await readable(community, [source], Ref("user", admin))
    return await _views(community, cases, lambda case: case.quoted_in == channel or case.channel in allowed, None)


def member_record(records: Records, config: Config, user: str, without: Collection[int] = ()) -> MemberRecord:
    """Count a member's cases, but for those with the ids `without`. A call for help is nobody's record."""
    found = records.cases.statuses_of(user)
    counts = Counter(status for id, status, category in found if id not in without and category != WELFARE)
    strikes = records.cases.strikes(user, records.now - config.strike_days * DAY)
    return MemberRecord(counts["confirmed"], counts["dismissed"], counts["open"], strikes, records.notes.count(user))


async def _views(
    community: Community, cases: Sequence[Case], may_read: Callable[[Case], bool], user: str | None
) -> list[CaseView]:
    abilities = community.abilities
    is_incident = user is None and len(cases) > 1
    one_account = len({case.author for case in cases}) == 1

    def view(records: Records, case: Case) -> CaseView:
        withheld = case.content is not None and case.from_channel and not may_read(case)
        hidden: dict[str, object] = {"content": None, "terms": ()} if withheld else {}
        if user in (None, case.author):
            hidden["reporters"] = ()
        # An incident's card shows a record only if it is about one account.
        counted = case.author and case.punishable and (not is_incident or (one_account and case is cases[0]))
        shown = {each.id for each in cases} if counted and is_incident else {case.id}
        record = member_record(records, community.config, case.author, shown) if counted else MemberRecord()
        return CaseView(case.model_copy(update=hidden), abilities, bool(user), withheld, len(case.reporters), record)

    return await community.read(lambda records: [view(records, case) for case in cases])
