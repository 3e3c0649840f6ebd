"""The answers to commands on the lexicon."""

from collections.abc import Sequence

from ingo_bot.cards import Button, Card, Field
from ingo_bot.domain.handle import Handle
from ingo_bot.domain.page import Page
from ingo_bot.services.lexicon.service import Changed, Question
from ingo_bot.views.parts import backtest_field, describe, examples, page_footer, shorten, sparkline
from ingo_bot.wording import Wording
from ingo_learning.results import WordProfile
from ingo_lexicon.terms import Term

LISTED_WORDS = 10


def change_card(text: str, change: Handle, say: Wording, *fields: Field) -> Card:
    """Tells of a change to the lexicon, with a button that reverts it."""
    revert = Button(say("button.revert"), f"revert:{change}")
    return Card("", text, (), fields, (revert,), say("changed.footer", number=change.id), "good")


def entry_card(key: str, changed: Changed, say: Wording) -> Card:
    """Tells of a change to one entry."""
    [term] = changed.terms
    backtest = [backtest_field(changed.backtest, say)] if changed.backtest else []
    entry = Field(say("term.entry"), describe(term, say))
    return change_card(say(f"changed.{key}", term=shorten(term.text, 100)), changed.change, say, entry, *backtest)


def question_card(question: Question, confirm: Button, say: Wording) -> Card:
    """Shows what a change would flag, before it is made."""
    (standard, result), terms = question.trial, question.terms
    lines = [describe(terms[0], say)] if len(terms) == 1 else []
    if standard:
        lines.append(say("add.standard", terms=say.join(map(shorten, standard[:LISTED_WORDS]))))
    return Card(
        say("add.title" if len(terms) == 1 else "add.title_many", term=shorten(terms[0].text), count=len(terms)),
        "\n".join([*lines, say("add.text")]),
        examples(result.examples if result else ()),
        (backtest_field(result, say),),
        (confirm,),
        tone="warning",
    )


def list_card(page: Page[tuple[Term, bool]], searched: bool, say: Wording) -> Card:
    lines = [
        say("list.own" if is_own else "list.built_in", term=shorten(term.text), details=describe(term, say))
        for term, is_own in page.items
    ]
    text = "\n".join(lines) or say("list.no_match" if searched else "list.empty")
    return Card(say("list.found" if searched else "list.title"), text, footer=page_footer(page, say))


def clues_card(entry: Term, clues: dict[str, Sequence[tuple[str, float]]], say: Wording) -> Card:
    """`clues` has the words that weigh towards each sense, with their weights."""
    fields = tuple(
        Field(say(f"clues.{sense}"), _listed([f"{shorten(word, 20)} {weight:+.1f}" for word, weight in words], say))
        for sense, words in clues.items()
    )
    text = say("clues.text" if entry.mode == "context" else "clues.unused")
    return Card(say("clues.title", term=shorten(entry.text)), text, fields=fields, footer=describe(entry, say))


def word_card(found: WordProfile, say: Wording) -> Card:
    if not found.uses:
        return Card(shorten(found.word), say("word.unused"))
    spreads = {"users": found.by_user, "days": found.by_day, "channels": found.by_channel}
    deviations = {name: "–" if value is None else f"{value:.2f}" for name, value in spreads.items()}
    fields = (
        Field(say("suggestion.use"), say("suggestion.uses_by", uses=found.uses, users=found.users or 0)),
        Field(say("suggestion.trend"), sparkline(found.trend) or "–"),
        Field(say("word.deviation"), say("word.deviations", **deviations)),
        Field(say("word.bad_neighbours"), _listed([shorten(word, 20) for word in found.bad_neighbours], say)),
        Field(say("word.good_neighbours"), _listed([shorten(word, 20) for word in found.good_neighbours], say)),
    )
    return Card(shorten(found.word), say("word.standard" if found.standard else "word.not_standard"), fields=fields)


def _listed(words: Sequence[str], say: Wording) -> str:
    return say.join(words) or say("policy.none")
