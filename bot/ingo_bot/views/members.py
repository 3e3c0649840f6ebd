"""The card of a member's history."""

from ingo_bot.cards import Card, Field, Ref
from ingo_bot.domain.case import PUNISHMENTS, Case
from ingo_bot.domain.record import Note
from ingo_bot.services.cases.members import History
from ingo_bot.views.cases import action_label, record_line, status_label
from ingo_bot.views.parts import actor, page_footer, quote
from ingo_bot.wording import Wording

EXCERPT_CHARACTERS = 80


def history_card(history: History, say: Wording) -> Card:
    summary = Field(say("record.name"), (Ref("user", history.user), "·", record_line(history.record, say)))
    entries = (_note(e, say) if isinstance(e, Note) else _case(e.case, say) for e in history.page.items)
    return Card(say("history.title"), fields=(summary, *entries), footer=page_footer(history.page, say))


def _note(note: Note, say: Wording) -> Field:
    return Field(say("history.note", time=say.time(note.time)), (Ref("user", note.moderator), "·", note.text))


def _case(case: Case, say: Wording) -> Field:
    actions = [action_label(name, case.actions[name], say) for name in PUNISHMENTS if case.has(name)]
    parts: list[str | Ref] = [say.join([status_label(case, say), *actions])]
    if case.moderator or actions:
        parts += "·", actor(case.moderator, say)
    if (content := case.content) and content.text:
        excerpt = quote(content.text, [(e.start, e.end) for e in content.evidence], EXCERPT_CHARACTERS)
        parts += "·", say("why.quoted", text=" ".join(excerpt.text.split()))
    return Field(f"#{case.id} · {say.name('category', case.category)} · {say.time(case.created)}", tuple(parts))
