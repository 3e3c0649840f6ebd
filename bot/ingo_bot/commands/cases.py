"""The queue of cases, the buttons on their cards, and what the decisions say about each term."""

from collections.abc import Callable
from typing import TypeVar

from ingo_bot.cards import Card, Field, Ref, Reply
from ingo_bot.cases.case import Case
from ingo_bot.cases.docket import Docket, choices
from ingo_bot.cases.tuning import tunings
from ingo_bot.commands.changes import changed
from ingo_bot.commands.command import PAGE, Call, Page, command
from ingo_bot.errors import Refusal
from ingo_bot.store.records import Records
from ingo_bot.store.terms import key_of
from ingo_bot.views.cases import BATCH_CHOICES, appeal_card, case_card
from ingo_bot.views.parts import shorten
from ingo_lexicon.matching import check_term

T = TypeVar("T")

CASES_A_PAGE = 4
TERMS_A_PAGE = 15


@command("queue", PAGE)
async def queue(call: Call, page: int = 1) -> Reply:
    def turn_to(records: Records) -> tuple[Page, list[Case]]:
        """Appeals come first: a member is waiting for the answer."""
        appeals = records.cases.appealed()
        shown = Page(page, CASES_A_PAGE, records.cases.count("open") + sum(c.status != "open" for c in appeals))
        first = shown.of(appeals)
        return shown, [*first, *records.cases.waiting(shown.size - len(first), max(0, shown.offset - len(appeals)))]

    shown, cases = await call.read(turn_to)
    if not cases:
        return call.done("queue.empty")
    heading = Card(call.say("queue.title"), footer=shown.footer(call.say), buttons=shown.buttons(call, "queue"))
    return Reply((*(_private_card(call, case) for case in cases), heading))


@command("stats", PAGE)
async def stats(call: Call, page: int = 1) -> Reply:
    say, statuses = call.say, ("open", "confirmed", "dismissed")
    terms, totals = await call.read(
        lambda r: (r.cases.by_term(), {status: r.cases.count(status) for status in statuses})
    )
    shown = Page(page, TERMS_A_PAGE, len(terms))
    lines = []
    for record in shown.of(terms):
        key = "stats.undecided" if record.precision is None else "stats.noisy" if record.noisy else "stats.term"
        lines.append(say(key, **record._asdict() | {"term": shorten(record.term, 40), "precision": record.precision}))
    noisy = [shorten(record.term, 30) for record in terms if record.noisy][:TERMS_A_PAGE]
    card = Card(
        say("stats.title"),
        "\n".join([say("stats.totals", **totals), "", *lines]).strip(),
        fields=(Field(say("stats.noisy_terms"), say("stats.advice", terms=say.join(noisy))),) if noisy else (),
        footer=shown.footer(say) if terms else "",
        buttons=shown.buttons(call, "stats"),
    )
    return Reply((card,))


async def decide(call: Call, id: int, revision: int, choice: str, *, private: bool = False) -> Reply:
    abilities = call.community.abilities

    def attempt(docket: Docket) -> tuple[Case, bool]:
        case = docket.find(id)
        # A moderator may click again before the card is redrawn, but not over a decision they have not seen.
        current = case.revision == revision or (case.moderator == call.user and case.appeal != "open")
        if won := current and choice in choices(case, abilities):
            docket.decide(case, choice, call.user)
        return case, won

    case, won = await _in_docket(call, attempt)
    if not won:
        who = (Field(call.say("case.decided_by"), (Ref("user", case.moderator),)),) if case.moderator else ()
        return Reply((Card(text=call.say("case.too_late"), fields=who, tone="warning"), _private_card(call, case)))
    return Reply((_private_card(call, case),) if private else ())


async def decide_batch(call: Call, batch: int, revision: int, choice: str) -> Reply:
    abilities = call.community.abilities

    def attempt(docket: Docket) -> int:
        cases = docket.records.cases.in_batch(batch)
        # On an outdated card, the cases that another moderator has taken are left to them.
        outdated = sum(case.revision for case in cases) != revision
        free = [case for case in cases if not outdated or case.moderator in (None, call.user)]
        chosen = [case for case in free if choice in choices(case, abilities) and choice in (*BATCH_CHOICES, "undo")]
        timed_out = {case.author for case in cases if case.has("timeout")}
        for case in chosen:
            if choice != "timeout" or case.author not in timed_out:
                docket.decide(case, choice, call.user)
                timed_out.add(case.author)
            elif case.status == "open":
                docket.decide(case, "confirm", call.user)
        return len(chosen)

    if not (count := await _in_docket(call, attempt)):
        raise Refusal("batch_done")
    return call.done("batch.done", count=count)


async def tune(call: Call, id: int, choice: str) -> Reply:
    def offer(records: Records) -> Case:
        case = Docket(records, call.community.config).find(id)
        if choice not in tunings(case):
            raise Refusal("no_offer")
        return case

    def take(records: Records) -> None:
        case = offer(records)
        case.tuned = True
        records.cases.save(case)
        records.outbox.show(case)

    term = tunings(await call.read(offer))[choice]
    listed = call.community.entry(term.text)
    if choice == "narrow":
        if not listed or listed.mode != "always":
            raise Refusal("no_offer")
        term = listed._replace(mode=term.mode)
    elif listed and listed.mode != term.mode:  # the phrase is itself a listed term
        raise Refusal("no_offer")
    check_term(term)
    number = await call.community.change_terms(call.user, choice, term.text, {key_of(term): term}, take)
    return changed(call, f"changed.{choice}", number, term)


async def _in_docket(call: Call, step: Callable[[Docket], T]) -> T:
    community = call.community
    result, community.excuses = await call.write(lambda r: (step(Docket(r, community.config)), r.cases.excuses()))
    return result


def _private_card(call: Call, case: Case) -> Card:
    draw = appeal_card if case.appeal else case_card
    return draw(case, call.say, call.community.abilities, private=True)
