"""The card that an outbox job stands for, as things are now, and where it goes."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ingo_bot.cards import Card, Ref
from ingo_bot.domain.case import Case
from ingo_bot.services.cases.disclosure import for_channel
from ingo_bot.services.community import Community
from ingo_bot.services.learning.suggestions import suggestion_views
from ingo_bot.store.outbox import Job
from ingo_bot.store.records import Records
from ingo_bot.views.cases import appeal_card, case_card
from ingo_bot.views.incidents import incident_card
from ingo_bot.views.notices import notice_card
from ingo_bot.views.suggestions import suggestion_card


class Drawing(NamedTuple):
    card: Card
    channel: str
    cases: Sequence[Case] = ()
    newly_quoted: Sequence[int] = ()  # the cases whose text no card has shown before


async def draw(community: Community, job: Job, posted_in: str | None) -> Drawing | None:
    """None if the job's subject is gone. `posted_in` is the channel of its card, if it has one."""
    say, channel = community.wording(), posted_in or community.config.alerts or ""
    if job.kind == "notice":
        key, values = json.loads(job.subject)
        return Drawing(notice_card(key, values, say), channel)
    if job.kind in ("suggestion", "superseded"):
        if not (proposal := await community.read(lambda records: records.suggestions.get(int(job.subject)))):
            return None
        [view] = await suggestion_views(community, [proposal], Ref("channel", channel))
        card = suggestion_card(view, say)
        return Drawing(replace(card, quotes=(), buttons=()) if job.kind == "superseded" else card, channel)
    if not (cases := await community.read(lambda records: _cases_of(records, job))):
        return None
    if not posted_in and (route := community.config.route(cases[0])):
        channel = route.to
    views = await for_channel(community, cases, channel)
    if job.kind == "batch":
        card = incident_card(views, say)
    else:
        card = (appeal_card if job.kind == "appeal" else case_card)(views[0], say)
    return Drawing(card, channel, cases, [v.case.id for v in views if v.case.content and not v.case.quoted_in])


def _cases_of(records: Records, job: Job) -> list[Case]:
    if job.kind == "batch":
        return records.cases.in_batch(int(job.subject))
    return [case] if (case := records.cases.get(int(job.subject))) else []
