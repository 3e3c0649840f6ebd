"""Asking how ingo sees a message or a word."""

import asyncio

from ingo_bot.cards import Card, Field, Reply
from ingo_bot.commands.command import Call, Parameter, command
from ingo_bot.commands.lexicon import LISTED_TERM, find_entry
from ingo_bot.views.parts import describe, shorten
from ingo_bot.views.reasons import marked, reasons
from ingo_lexicon.senses import peripheral_words
from ingo_lexicon.terms import Mode


@command("check", Parameter("text", required=True))
async def check(call: Call, text: str) -> Reply:
    say = call.say
    verdict = call.community.judge(text, (call.caller.channel,))
    fields = []
    if verdict.evidence:
        fields.append(Field(say("case.why"), reasons(verdict.evidence, say)))
    off = [e for e in verdict.dismissed if call.community.config.action(e.category, (call.caller.channel,)) == "off"]
    if weighed := [e for e in verdict.dismissed if e not in off and (e.term or not verdict.flagged)]:
        fields.append(Field(say("check.weighed"), reasons(weighed, say, flagged=False)))
    if off:
        fields.append(Field(say("check.off"), say.join(dict.fromkeys(say.name("category", e.category) for e in off))))
    card = Card(
        say("check.flagged" if verdict.flagged else "check.passed"),
        quotes=(marked(text, verdict.evidence),),
        fields=tuple(fields),
        tone="warning" if verdict.flagged else "good",
    )
    return Reply((card,))


@command("lexicon clues", LISTED_TERM)
async def clues(call: Call, term: str) -> Reply:
    say, entry, model = call.say, find_entry(call, term), call.community.model
    periphery = await asyncio.to_thread(peripheral_words, entry, model.senses if model else None)
    fields = tuple(
        Field(
            say(f"clues.{sense}"),
            say.join(f"{shorten(word, 20)} {pull:+.1f}" for word, pull in words) or say("policy.none"),
        )
        for sense, words in periphery._asdict().items()
    )
    text = say("clues.text" if entry.mode is Mode.CONTEXT else "clues.unused")
    return Reply(
        (Card(say("clues.title", term=shorten(entry.text)), text, fields=fields, footer=describe(entry, say)),)
    )
