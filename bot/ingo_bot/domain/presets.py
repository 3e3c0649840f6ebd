"""The rules that each kind of community starts with. They become ordinary rules, which moderators can change."""

from ingo_bot.domain.config import Rule
from ingo_lexicon.terms import Severity

# All set by hand. None punishes.
PRESETS: dict[str, tuple[Rule, ...]] = {
    "general": (),
    "gaming": (
        Rule(category="obscenity", severity=Severity.MEDIUM),
        Rule(category="insult", sensitivity="low"),
        Rule(category="threat", sensitivity="low"),
    ),
    "workplace": (
        Rule(category="insult", sensitivity="high"),
        Rule(category="hate", sensitivity="high"),
        Rule(category="privacy", sensitivity="high"),
    ),
    "all-ages": (
        Rule(category="obscenity", sensitivity="high"),
        Rule(category="solicitation", sensitivity="high"),
        Rule(category="grooming", sensitivity="high"),
        Rule(category="welfare", sensitivity="high"),
    ),
}


def with_preset(rules: tuple[Rule, ...], old: str | None, new: str) -> tuple[Rule, ...]:
    """The rules with one preset's in place of another's. A rule that moderators made or changed stays as it is."""
    own = tuple(rule for rule in rules if rule not in PRESETS.get(old or "", ()))
    taken = {(rule.category, rule.channel) for rule in own}
    return (*(rule for rule in PRESETS[new] if (rule.category, rule.channel) not in taken), *own)
