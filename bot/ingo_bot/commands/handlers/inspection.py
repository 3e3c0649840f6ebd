"""Asking how ingo sees a message or a word."""

import asyncio

from ingo_bot.cards import Card, Reply
from ingo_bot.commands.call import Call
from ingo_bot.commands.command import command
from ingo_bot.commands.handlers import lexicon
from ingo_bot.commands.parameter import Parameter
from ingo_bot.errors import Refusal
from ingo_bot.views.lexicon import clues_card, word_card
from ingo_bot.views.parts import shorten
from ingo_bot.views.reasons import verdict_card
from ingo_lexicon.senses import peripheral_words

ORDER = 4
MOST_WORDS = 5


@command("check", Parameter("text", required=True))
async def check(call: Call, text: str) -> Reply:
    community, channels = call.community, [call.caller.channel]
    verdict = community.under_policy(await asyncio.to_thread(community.overlay.filter.check, text), channels)
    off = [e for e in verdict.dismissed if community.config.passes(community.rule_category(e), e.severity, channels)]
    return Reply((verdict_card(text, verdict, off, call.say),))


@command("word", Parameter("words", required=True, most=200))
async def word(call: Call, words: str) -> Reply:
    separated = words.replace("、", ",").replace("，", ",")
    asked = list(dict.fromkeys(filter(None, map(str.strip, separated.split("," if "," in separated else None)))))
    if not 1 <= len(asked) <= MOST_WORDS:
        raise Refusal("too_many_words", most=MOST_WORDS)
    profiles = await call.lexicon.profile(asked)
    ranking = Card(call.say("word.ranking"), " > ".join(shorten(found.word, 30) for found in profiles))
    return Reply((*([ranking] if len(profiles) > 1 else []), *(word_card(found, call.say) for found in profiles)))


@command("lexicon clues", lexicon.LISTED_TERM)
async def clues(call: Call, term: str) -> Reply:
    entry, model = call.lexicon.find(term), call.community.overlay.model
    found = await asyncio.to_thread(peripheral_words, entry, model.senses if model else None)
    return Reply((clues_card(entry, found._asdict(), call.say),))
