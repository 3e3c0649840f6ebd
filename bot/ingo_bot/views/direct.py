"""What the bot writes to a member."""

from ingo_bot.cards import Button, Card, Field, Ref
from ingo_bot.domain.case import OTHER, PUNISHMENTS, Case
from ingo_bot.views.cases import action_label
from ingo_bot.views.parts import quote
from ingo_bot.wording import Wording


def warning_card(case: Case, is_warning: bool, say: Wording) -> Card:
    """Tells a member what they did, what has been done about it, and how to appeal."""
    done = {name: case.actions[name] for name in PUNISHMENTS if name != "warn" and case.has(name)}
    by_rule = bool(done) and case.moderator is None
    fields = [
        Field(say("warning.reason"), "" if case.category == OTHER else say.name("category", case.category)),
        Field(say("case.where"), (Ref("channel", case.channel),) if case.from_channel else ()),
        Field(say("warning.action"), say.join(action_label(name, action, say) for name, action in done.items())),
    ]
    return Card(
        title=say("warning.title" if is_warning else "warning.title_action"),
        text=say(f"warning.{case.kind if case.kind in ('name', 'flood', 'manual') else 'message'}")
        + (f"\n{say('warning.by_rule')}" if by_rule else ""),
        # Unmarked: a seller should not learn which word gave them away.
        quotes=(quote(case.content.text),) if case.content and case.content.text else (),
        fields=tuple(field for field in fields if field.value),
        buttons=(Button(say("button.appeal"), f"appeal:{case.handle}"),),
        footer=say("warning.footer_removed" if done.keys() & {"kick", "ban"} else "warning.footer"),
        tone="warning",
    )


def answer_card(case: Case, say: Wording) -> Card:
    return Card(say("appeal.title", id=case.id), say(f"appeal.answer.{case.appeal}"))


def support_card(help_lines: str | None, say: Wording) -> Card:
    """For a member who may be in distress. It quotes nothing, and names no case."""
    return Card(
        say("support.title"), f"{say('support.text')}\n\n{help_lines or say('support.help_lines')}", tone="good"
    )
