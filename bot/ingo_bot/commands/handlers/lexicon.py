"""Adding, editing, removing, listing, importing and exporting terms."""

import asyncio
from collections.abc import Iterable

from ingo_bot.cards import Card, File, Reply
from ingo_bot.commands.call import Call
from ingo_bot.commands.command import Command, click, command
from ingo_bot.commands.parameter import PAGE, SEVERITY, Parameter, plain
from ingo_bot.domain.handle import Handle
from ingo_bot.domain.page import paginate
from ingo_bot.errors import Refusal
from ingo_bot.services.lexicon.service import Changed, Question
from ingo_bot.services.overlay import built_in
from ingo_bot.views.lexicon import change_card, entry_card, list_card, question_card
from ingo_bot.views.parts import shorten
from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats import FORMATS, format_lexicon, import_lexicon
from ingo_lexicon.matching import LONGEST_TERM
from ingo_lexicon.terms import CUSTOM, HARMLESS, Mode

ORDER = 5
TERMS_A_PAGE = 20


async def _listed_terms(call: Call) -> Iterable[str]:
    return (term.text for entries in (call.community.overlay.own, built_in()) for term in entries.values())


LISTED_TERM = Parameter("term", required=True, most=LONGEST_TERM, complete=_listed_terms)
CATEGORY = Parameter("category", choices=(*CATEGORIES, CUSTOM, HARMLESS))
_MODE = Parameter("mode", choices=tuple(map(str, Mode)))
_DETAILS = CATEGORY, _MODE, SEVERITY, Parameter("gloss", most=100)


@command(
    "add", Parameter("term", required=True, most=LONGEST_TERM), *_DETAILS, Parameter("backtest", choices=("skip",))
)
async def add(call: Call, term: str, backtest: str = "", confirmed: bool = False, **details: str) -> Reply:
    result = await call.lexicon.add(term, details, confirmed or backtest == "skip")
    return answer(call, result, "add", add, term=term, **details)


@command("edit", LISTED_TERM, *_DETAILS)
async def edit(call: Call, term: str, confirmed: bool = False, **details: str) -> Reply:
    return answer(call, await call.lexicon.edit(term, details, confirmed), "edit", edit, term=term, **details)


@command("remove", LISTED_TERM)
async def remove(call: Call, term: str) -> Reply:
    removed, changed = shorten(call.lexicon.find(term).text, 100), await call.lexicon.remove(term)
    text = call.say("changed.switch_off" if changed.terms else "changed.remove", removed=removed)
    return Reply((change_card(text, changed.change, call.say),))


@command("list", Parameter("search", most=LONGEST_TERM, spaced=True, complete=_listed_terms), CATEGORY, _MODE, PAGE)
async def list_terms(
    call: Call, search: str = "", category: str | None = None, mode: str | None = None, page: int = 1
) -> Reply:
    found = paginate(await asyncio.to_thread(call.lexicon.search, plain(search), category, mode), page, TERMS_A_PAGE)
    card = list_card(found, bool(search or category or mode), call.say)
    return Reply((list_terms.paged(call, card, found, search=search, category=category, mode=mode),))


@command("lexicon import", Parameter("text", most=100_000), Parameter("file", "file"))
async def import_terms(
    call: Call, text: str = "", file: bytes | None = None, file_name: str = "lexicon", confirmed: bool = False
) -> Reply:
    if file is None and not text:
        raise Refusal("nothing_to_import")
    data, name = (text.encode(), "text") if file is None else (file, file_name)
    try:
        terms, notes = await asyncio.to_thread(import_lexicon, data, name)
    except IngoError as error:
        raise Refusal("bad_file", reason=error) from None
    result = await call.lexicon.add_all(terms, "import", confirmed)
    cards = answer(call, result, "import", import_terms, file=data, file_name=name).cards
    how_read = "\n".join(note.translate(call.say.language) for note in notes)
    return Reply((*cards, Card(text=how_read)) if how_read and not confirmed else cards)


@command("lexicon export", Parameter("format", choices=tuple(FORMATS)))
async def export_terms(call: Call, format: str = "csv") -> Reply:
    if not (terms := list(call.community.overlay.own.values())):
        return call.done("list.empty")
    content = await asyncio.to_thread(format_lexicon, terms, format)
    return Reply(call.done("exported", count=len(terms)).cards, File(f"lexicon{FORMATS[format]}", content))


@command("revert", Parameter("change", "number", required=True, most=10**15))
async def revert(call: Call, change: int, stamp: str | None = None) -> Reply:
    reverted = await call.lexicon.revert(change, stamp)
    return Reply((change_card(call.say("changed.revert", change=change), reverted, call.say),))


@click("revert", Handle.parse)
async def revert_from_card(call: Call, change: Handle) -> Reply:
    return await revert.handler(call, *change)


def answer(call: Call, result: Changed | Question | None, kind: str, again: Command, /, **values: object) -> Reply:
    """Tell of a change of some `kind`, or ask about it with a button that runs the command `again`, confirmed."""
    say = call.say
    if result is None:
        return Reply((Card(text=say("changed.nothing_new"), tone="warning"),))
    if isinstance(result, Question):
        return Reply((question_card(result, again.shortcut(call, say("button.add"), **values, confirmed=True), say),))
    if kind == "import":
        text = say("changed.import", added=len(result.terms) - result.replaced, replaced=result.replaced)
        return Reply((change_card(text, result.change, say),))
    return Reply((entry_card("seed" if kind == "add" and result.terms[0].mode is Mode.SEED else kind, result, say),))
