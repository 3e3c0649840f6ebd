"""The log of what moderators did, and reverting a change to the lexicon."""

import re
from collections.abc import Iterator
from typing import Any

from ingo_bot.cards import Button, Card, Field, Ref, Reply
from ingo_bot.commands.command import PAGE, Call, Page, Parameter, command
from ingo_bot.errors import Refusal
from ingo_bot.store.audit import Entry
from ingo_bot.store.records import Records
from ingo_bot.views.parts import describe, shorten
from ingo_bot.wording import Wording
from ingo_lexicon.terms import Term

ENTRIES_A_PAGE = 10
_SETTINGS = ("setup", "policy", "exempt", "moderators")  # whose details are never a moderator's own words
_NAMED = re.compile(r"(user|role|channel):(\S+)")


@command("log", PAGE)
async def log(call: Call, page: int = 1) -> Reply:
    say = call.say
    shown = Page(page, ENTRIES_A_PAGE, await call.read(lambda records: records.audit.count()))
    fields = tuple(
        Field(f"{entry.id} · {say.time(entry.time)}", tuple(_told(entry, say)))
        for entry in await call.read(lambda records: records.audit.latest(shown.size, shown.offset))
    )
    text = say("log.text" if fields else "log.empty")
    return Reply(
        (Card(say("log.title"), text, fields=fields, footer=shown.footer(say), buttons=shown.buttons(call, "log")),)
    )


@command("revert", Parameter("change", "number", required=True, most=10**15))
async def revert(call: Call, change: int) -> Reply:
    if not (stored := await call.read(lambda records: records.audit.change(change))):
        raise Refusal("no_change", number=change)
    before, after = stored

    def still_as_left(_: Records) -> None:
        if any(call.community.own.get(key) != term for key, term in after.items()):
            raise Refusal("changed_since", number=change)

    number = await call.community.change_terms(call.user, "revert", str(change), before, still_as_left)
    return changed(call, "changed.revert", number, change=change)


def _told(entry: Entry, say: Wording) -> Iterator[str | Ref]:
    yield Ref("user", entry.user) if entry.user else "ingo"
    yield say(f"event.{entry.event}")
    if entry.event in _SETTINGS:
        for word in entry.detail.split():
            named: Any = _NAMED.fullmatch(word)
            yield Ref(named[1], named[2]) if named else word
    elif entry.detail:
        yield shorten(entry.detail)


def changed(call: Call, key: str, number: int, term: Term | None = None, *fields: Field, **values: object) -> Reply:
    """The answer to a change of the lexicon, with a button that reverts it."""
    say = call.say
    card = Card(
        text=say(key, term=shorten(term.text, 100) if term else "", **values),
        fields=(Field(say("term.entry"), describe(term, say)), *fields) if term else fields,
        buttons=(Button(say("button.revert"), f"revert:{number}"),),
        footer=say("changed.footer", number=number),
        tone="good",
    )
    return Reply((card,))
