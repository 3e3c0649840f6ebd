"""Keys and card numbers that were pasted into chat, by the validators of detect-secrets and python-stdnum."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from ingo_filter.verdict import Evidence
from ingo_lexicon.categories import CATEGORIES

# The plugins of detect-secrets that know a key by its own form, and so seldom mistake one.
_KEY_PLUGINS = {
    "aws": "AWSKeyDetector",
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "openai": "OpenAIDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "slack": "SlackDetector",
    "stripe": "StripeDetector",
    "telegram_token": "TelegramBotTokenDetector",
}
_NEWER_KEYS = {
    "API key": r"\bsk-(?:proj|ant|svcacct)-[\w-]{32,}",
    "GitHub token": r"\bgithub_pat_\w{50,}",
    "Discord webhook": r"discord(?:app)?\.com/api/webhooks/\d{17,20}/[\w-]{60,}",
}
_SCORE = 0.95

# Every key has a long run of these characters, and every card number a long run of digits; most messages have neither.
_SHAPES = bytes(ord("x") if re.match(r"[\w-]", chr(c), re.ASCII) else ord(" ") for c in range(256))
_DIGITS = bytes(ord("0") if chr(c) in "0123456789" else ord(" ") for c in range(256))
_KEY_RUN, _CARD_RUN = b"x" * 20, b"0" * 14
_WORD = re.compile(r"[!-~]{20,400}")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----\s+[A-Za-z0-9+/=][A-Za-z0-9+/=\s]{19,}")
# Visa, Mastercard, JCB and Discover in fours; American Express in 4, 6 and 5.
_CARD = re.compile(
    r"(?<![\w./=#-])(?<!\d )(?:(?:4\d{3}|5[1-5]\d\d|2[2-7]\d\d|35\d\d|6011|65\d\d)([ -]?)\d{4}\1\d{4}\1\d{4}"
    r"|3[47]\d\d([ -]?)\d{6}\2\d{5})(?![\w-]|[./]\d| \d{4})",
    re.ASCII,
)


def pasted_secrets(text: str) -> list[Evidence]:
    """Find secret keys and valid card numbers. The span is the secret, and the gloss says what kind it is."""
    if len(text) < len(_CARD_RUN):
        return []
    typed = text.encode("ascii", "replace")
    found = [*_keys(text)] if _KEY_RUN in typed.translate(_SHAPES) else []
    if _CARD_RUN in typed.translate(_DIGITS, b" -"):
        found += _cards(text)
    return [
        Evidence("secret", None, "privacy", a, b, _SCORE, CATEGORIES["privacy"].severity, kind) for a, b, kind in found
    ]


def _keys(text: str) -> Iterator[tuple[int, int, str]]:
    for block in _PRIVATE_KEY.finditer(text):
        yield *block.span(), "private key"
    for word in _WORD.finditer(text):  # one word at a time, as some of the patterns are quadratic
        if _KEY_RUN in word[0].encode().translate(_SHAPES):
            for kind, pattern in _key_patterns():
                if key := pattern.search(word[0]):
                    yield word.start() + key.start(), word.end(), kind
                    break


def _cards(text: str) -> Iterator[tuple[int, int, str]]:
    from stdnum import luhn

    for card in _CARD.finditer(text):
        if luhn.is_valid(re.sub("[ -]", "", card[0])):
            yield *card.span(), "card"


@cache
def _key_patterns() -> list[tuple[str, re.Pattern[str]]]:
    plugins = [getattr(import_module(f"detect_secrets.plugins.{name}"), cls) for name, cls in _KEY_PLUGINS.items()]
    known = [(plugin.secret_type, pattern) for plugin in plugins for pattern in plugin.denylist]
    return known + [(kind, re.compile(pattern)) for kind, pattern in _NEWER_KEYS.items()]
