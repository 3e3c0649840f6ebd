"""Importing and exporting a community's lexicon."""

import asyncio
from collections.abc import Sequence

from ingo_bot.cards import File, Reply
from ingo_bot.commands.changes import changed
from ingo_bot.commands.command import Call, Parameter, command
from ingo_bot.commands.lexicon import vet
from ingo_bot.errors import Refusal
from ingo_bot.store.terms import key_of
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats import FORMATS, format_lexicon, parse_lexicon
from ingo_lexicon.terms import Term


@command("lexicon import", Parameter("text", most=100_000), Parameter("file", "file"))
async def import_terms(call: Call, text: str = "", file: bytes | None = None, file_name: str = "lexicon") -> Reply:
    if file is None and not text:
        raise Refusal("nothing_to_import")
    data, name = (text.encode(), "text") if file is None else (file, file_name)
    try:
        terms = await asyncio.to_thread(parse_lexicon, data, name)
    except IngoError as error:
        raise Refusal("bad_file", reason=error) from None
    return await adopt(call, terms, "import")


@command("lexicon export", Parameter("format", choices=tuple(FORMATS)))
async def export_terms(call: Call, format: str = "csv") -> Reply:
    terms = list(call.community.own.values())
    if not terms:
        return call.done("list.empty")
    content = await asyncio.to_thread(format_lexicon, terms, format)
    return Reply(call.done("exported", count=len(terms)).cards, File(f"lexicon{FORMATS[format]}", content))


async def adopt(call: Call, terms: Sequence[Term], event: str) -> Reply:
    """Add many entries as one change: all of them, or none."""
    own = call.community.own
    news = await asyncio.to_thread(_news, terms, own)
    if not news:
        raise Refusal("nothing_new")
    await vet(call, list(news.values()))
    replaced = len(own.keys() & news.keys())
    number = await call.community.change_terms(call.user, event, f"×{len(news)}", news)
    return changed(call, "changed.import", number, added=len(news) - replaced, replaced=replaced)


def _news(terms: Sequence[Term], own: dict[str, Term]) -> dict[str, Term]:
    entries = {key_of(term): term for term in terms}
    return {key: term for key, term in entries.items() if own.get(key) != term}
