"""How the community uses a word."""

from collections.abc import Sequence

from ingo_bot.cards import Card, Field, Reply
from ingo_bot.commands.command import Call, Parameter, command
from ingo_bot.commands.learning import require_learning
from ingo_bot.commands.lexicon import checked
from ingo_bot.errors import Refusal
from ingo_bot.learning.lookups import profile
from ingo_bot.views.parts import shorten, sparkline
from ingo_bot.wording import Wording
from ingo_learning.results import WordProfile
from ingo_lexicon.terms import Term

MOST_WORDS = 5
MESSAGES = 50_000


@command("word", Parameter("words", required=True, most=200))
async def word(call: Call, words: str) -> Reply:
    require_learning(call)
    separated = words.replace("、", ",").replace("，", ",")
    asked = list(dict.fromkeys(filter(None, map(str.strip, separated.split("," if "," in separated else None)))))
    if not 1 <= len(asked) <= MOST_WORDS:
        raise Refusal("too_many_words", most=MOST_WORDS)
    for text in asked:
        checked(Term(text))
    profiles = await call.bot.look_up(profile, await call.history(MESSAGES), asked, list(call.community.own.values()))
    cards = [_card(found, call.say) for found in profiles]
    if len(profiles) > 1:
        cards.insert(0, Card(call.say("word.ranking"), " > ".join(shorten(found.word, 30) for found in profiles)))
    return Reply(tuple(cards))


def _card(found: WordProfile, say: Wording) -> Card:
    if not found.uses:
        return Card(shorten(found.word), say("word.unused"))

    def listed(words: Sequence[str]) -> str:
        return say.join(shorten(word, 20) for word in words) or say("policy.none")

    spreads = {"users": found.by_user, "days": found.by_day, "channels": found.by_channel}
    deviations = {name: "–" if value is None else f"{value:.2f}" for name, value in spreads.items()}
    fields = (
        Field(say("suggestion.use"), say("suggestion.uses_by", uses=found.uses, users=found.users or 0)),
        Field(say("suggestion.trend"), sparkline(found.trend) or "–"),
        Field(say("word.deviation"), say("word.deviations", **deviations)),
        Field(say("word.bad_neighbours"), listed(found.bad_neighbours)),
        Field(say("word.good_neighbours"), listed(found.good_neighbours)),
    )
    return Card(shorten(found.word), say("word.standard" if found.standard else "word.not_standard"), fields=fields)
