"""Adding, editing, removing and finding terms."""

import asyncio
from collections.abc import Iterable, Sequence

from ingo_bot.backtest import Backtest
from ingo_bot.cards import Card, Reply
from ingo_bot.commands.changes import changed
from ingo_bot.commands.command import PAGE, Call, Page, Parameter, command, plain
from ingo_bot.community import built_in
from ingo_bot.errors import Refusal
from ingo_bot.learning.lookups import try_out
from ingo_bot.store.records import Records
from ingo_bot.store.terms import key_of
from ingo_bot.views.parts import backtest_field, describe, examples, shorten
from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.errors import IngoError
from ingo_lexicon.matching import LONGEST_TERM, check_term, term_key
from ingo_lexicon.terms import CUSTOM, HARMLESS, Mode, Severity, Term, codewords

TERMS_A_PAGE = 20
BACKTEST_MESSAGES = 20_000  # few enough to answer within a few seconds
LIGHT_WORK = 1000  # messages and terms that take less time than starting a process


async def listed_terms(call: Call) -> Iterable[str]:
    return (term.text for entries in (call.community.own, built_in()) for term in entries.values())


LISTED_TERM = Parameter("term", required=True, most=LONGEST_TERM, complete=listed_terms)
CATEGORY = Parameter("category", choices=(*CATEGORIES, CUSTOM, HARMLESS))
MODE = Parameter("mode", choices=tuple(map(str, Mode)))
_DETAILS = CATEGORY, MODE, Parameter("severity", choices=tuple(map(str, Severity))), Parameter("gloss", most=100)


@command(
    "add", Parameter("term", required=True, most=LONGEST_TERM), *_DETAILS, Parameter("backtest", choices=("skip",))
)
async def add(call: Call, term: str, backtest: str | None = None, **details: str) -> Reply:
    listed = call.community.entry(term)
    entry = _amended(listed or Term(term), details)
    if not details.get("mode") and entry.mode in (Mode.ALLOW, Mode.SEED):
        # Adding a built-in term that was switched off brings it back as it was.
        was_context = built_in().get(term_key(term), entry).mode is Mode.CONTEXT
        entry = entry._replace(mode=Mode.CONTEXT if was_context else Mode.ALWAYS)
    if entry == listed:
        raise Refusal("already_listed", term=shorten(entry.text))
    result = await vet(call, [entry], backtest=not backtest)
    if result and result.flagged:
        button = call.shortcut("button.add", "add", term=term, **details, backtest="skip")
        card = Card(
            call.say("add.title", term=shorten(term)),
            f"{describe(entry, call.say)}\n{call.say('add.text')}",
            examples(result.examples),
            (backtest_field(result, call.say),),
            (button,),
            tone="warning",
        )
        return Reply((card,))
    number = await call.community.change_terms(call.user, "add", entry.text, {key_of(entry): entry})
    return changed(call, "changed.add", number, entry, *([backtest_field(result, call.say)] if result else []))


@command("edit", LISTED_TERM, *_DETAILS)
async def edit(call: Call, term: str, **details: str) -> Reply:
    listed = find_entry(call, term)
    if (entry := _amended(listed, details)) == listed:
        raise Refusal("nothing_to_change")
    await vet(call, [entry])
    number = await call.community.change_terms(
        call.user, "edit", entry.text, {key_of(listed): None, key_of(entry): entry}
    )
    return changed(call, "changed.edit", number, entry)


@command("remove", LISTED_TERM)
async def remove(call: Call, term: str) -> Reply:
    listed = find_entry(call, term)
    key = key_of(listed)
    packed, allowed = built_in().get(key), listed.mode is Mode.ALLOW
    if packed and allowed:
        raise Refusal("built_in_allow" if packed.mode is Mode.ALLOW else "already_off", term=shorten(listed.text))
    # The packs are shared, so a built-in entry is switched off by one that allows it.
    entry = listed._replace(mode=Mode.ALLOW) if packed and packed.mode is not Mode.ALLOW else None
    entries = {key: None} | ({key_of(entry): entry} if entry else {})
    number = await call.community.change_terms(call.user, "remove", listed.text, entries)
    return changed(call, "changed.switch_off" if entry else "changed.remove", number, removed=shorten(listed.text, 100))


@command("list", Parameter("search", most=LONGEST_TERM, spaced=True, complete=listed_terms), CATEGORY, MODE, PAGE)
async def list_terms(
    call: Call, search: str = "", category: str | None = None, mode: str | None = None, page: int = 1
) -> Reply:
    say, own = call.say, call.community.own
    searching = bool(search or category or mode)
    wanted, typed = term_key(search).strip("*"), plain(search)

    def find() -> list[tuple[Term, bool]]:
        entries = own | {key: term for key, term in built_in().items() if searching and key not in own}
        return [
            (term, key in own)
            for key, term in entries.items()
            if category in (None, term.category)
            and mode in (None, term.mode)
            and ((wanted or typed) in key or typed in term.text.lower() or typed in term.gloss.lower())
        ]

    found = await asyncio.to_thread(find)
    shown = Page(page, TERMS_A_PAGE, len(found))
    lines = [
        say("list.own" if is_own else "list.built_in", term=shorten(term.text), details=describe(term, say))
        for term, is_own in shown.of(found)
    ]
    card = Card(
        say("list.found" if searching else "list.title"),
        "\n".join(lines) or say("list.no_match" if searching else "list.empty"),
        buttons=shown.buttons(call, "list", search=search, category=category, mode=mode),
        footer=shown.footer(say) if found else "",
    )
    return Reply((card,))


def find_entry(call: Call, term: str) -> Term:
    if not (listed := call.community.entry(term)):
        raise Refusal("not_listed", term=shorten(term))
    return listed


async def vet(call: Call, entries: Sequence[Term], *, backtest: bool = False) -> Backtest | None:
    """Refuse an entry that would flag a harmless word, or a standard one always. If asked, backtest the one entry."""
    community = call.community
    if harmless := next((entry for entry in codewords(entries) if entry.category == HARMLESS), None):
        raise Refusal("harmless_flags", term=shorten(harmless.text))
    archive = await call.history(BACKTEST_MESSAGES)
    if not archive.size:
        return Backtest(0, 0) if backtest and codewords(entries) else None

    def prepare(records: Records) -> tuple[list[str], Term | None, list[Term], bytes | None]:
        listed = {term.text for term in (built_in() | community.own).values() if term.mode is Mode.ALWAYS}
        words = [e.text for e in entries if e.mode is Mode.ALWAYS and not e.is_regex and e.text not in listed]
        if not backtest:
            return words, None, [], None
        model = records.runs.model(records.runs.live()) if community.model else None
        return words, entries[0], list(community.own.values()), model

    words, entry, terms, model = await call.read(prepare)
    if not (words or entry):
        return None
    # Much work in a thread would starve the one that stores cases.
    run = asyncio.to_thread if archive.size + len(words) + len(terms) <= LIGHT_WORK else call.bot.look_up
    trial = await run(try_out, archive, words, entry, terms, model)
    if trial.standard:
        raise Refusal("standard_word", terms=call.say.join(sorted(trial.standard)[:10]))
    return trial.backtest


def _amended(term: Term, details: dict[str, str]) -> Term:
    return checked(
        Term(
            term.text,
            details.get("category", term.category),
            Mode(details.get("mode", term.mode)),
            Severity[details.get("severity", term.severity.name).upper()],
            details.get("gloss", term.gloss),
        )
    )


def checked(term: Term) -> Term:
    try:
        check_term(term)
    except IngoError as error:
        raise Refusal("bad_term", reason=error) from None
    return term
