"""What one message shows by itself: a stock phrase, a wall of lines or emoji, an invite."""

import re
from enum import Enum, auto

from ingo_bot.events import Post
from ingo_bot.floods.similarity import UNSPACED, Features

# All set by hand, and checked on the training rows of ja-slack and en-chat.
LONG_LETTERS = 24  # from which people seldom write the same thing by chance; a kana or a kanji counts as two
STOCK_LEFTOVER = 12  # the letters, counted in the same way, that a stock phrase may add: a name, say
WALL_LINES, WALL_REPETITION = 25, 5  # so many lines, with each distinct one so many times on average
WALL_EMOJI = 40

# Greetings, thanks, congratulations, condolences, agreement and laughter, as folded.
_STOCK = re.compile(
    r"\b(?:happy|merry|new year'?s?|birthday|bday|christmas|xmas|holidays?|anniversary|congrat\w*|gra[tz]+s?|welcome"
    r"|h+i+|he+y+|hello+|yo|wave|bye|see y[ao]u?|good (?:morning|night|evening|luck|game|job)|g[mnl]|gg\w*|wp|glhf"
    r"|thanks?|thx|ty|well (?:done|played|deserved)|get well|feel better|sorry for your loss|condolences|rip|f|o7"
    r"|lo+l+|lmf?ao+|(?:ha)+h?|xd+|pog\w*|hype|let'?s go+|nice|wow|yes+|no+|ok|same|agreed?|w+)\b"
    r"|[あ明]けまして|あけおめ|ことよろ|おめ(?:でと[うー]?)?|(?:今年|本年)も|誕生日|メリー?クリ(?:スマス)?|[よ良]いお年を"
    r"|おはよ[うー]?|こんにち[はわ]|こんばん[はわ]|おやすみ(?:なさい)?|(?:はじ|初)めまして|ようこそ|[よ宜]ろしく|お大事に"
    r"|ありがと[うー]?|お(?:つかれ|疲れ)(?:さま|様)?|おつ|乙|ご冥福|お悔やみ|了解|承知|ナイス|草|笑"
)
# What only pads a stock phrase.
_PADDING = re.compile(
    r"\b(?:every(?:one|body)|y'?all|all|guys|folks|team|you|your|to|the|a|an|and|for|on|of|so|very|much|i'?m|i|am|new"
    r"|here|hope|wish\w*|have|has|great|good|best|one|day|year|it'?s|is|too|again|aboard|soon|meet|glad|be)\b"
    r"|ござ?いま(?:す|した)|お(?:願|ねが)い|(?:いた|致)?しま(?:す|した)|申し上げます|で(?:す|した)|みな|皆|さん|さま|様|どうぞ"
)
_BOT_COMMAND = re.compile(r"[!$?.;%+][a-z]{1,12}(?: \w{1,12})?")
_LETTER, _UNSPACED_LETTER = re.compile(r"[^\W\d_]"), re.compile(f"[{UNSPACED}]")
# Without the coloured squares in which puzzle scores are shared, skin tones, and the later parts of a joined emoji.
_EMOJI = re.compile(
    "(?<!\u200d)[\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001f64f\U0001f680-\U0001f6ff\U0001f900-\U0001faff]"
    r"|:[a-z_][\w+-]+:(?<!_square:)"
)
_INVITE = re.compile(
    r"(?:discord\.gg|discord(?:app)?\.com/invite|join\.slack\.com/t/[\w-]+/shared_invite)/[\w-]+", re.I | re.ASCII
)
_QUOTING = re.compile(
    r"""^>|["“「『?？]|\b(?:scam|spam|report|mods?\b|moderator|admin|n[o']?t click)"""
    "|詐欺|スパム|通報|荒らし|注意|管理人|運営|踏ま",
    re.MULTILINE,
)


class Substance(Enum):
    """How much it says, and so how telling it is that it was said again."""

    STOCK = auto()  # "happy new year!", "gg", おめでとう, emoji, a command to another bot
    SHORT = auto()
    LONG = auto()  # or with a link or an attachment


def substance_of(features: Features) -> Substance:
    if features.media:
        return Substance.LONG
    rest, phrases = _STOCK.subn(" ", features.text)
    if is_bot_command(features) or _letters(_PADDING.sub(" ", rest)) <= (STOCK_LEFTOVER if phrases else 1):
        return Substance.STOCK
    return Substance.LONG if _letters(rest) >= LONG_LETTERS else Substance.SHORT


def is_bot_command(features: Features) -> bool:
    """Such as "!daily" or "$roll 2", which games have their players repeat."""
    return not features.media and bool(_BOT_COMMAND.fullmatch(features.text))


def is_wall(text: str) -> bool:
    """Whether it fills the screen with emoji, or with blank or repeated lines. Code and logs have varied lines."""
    if text.count("\n") >= WALL_LINES:
        lines = text.split("\n")
        if len(lines) >= WALL_REPETITION * len(set(map(str.strip, lines))):
            return True
    if len(text) < WALL_EMOJI or (text.isascii() and text.count(":") < WALL_EMOJI):
        return False
    return "```" not in text and len(_EMOJI.findall(text)) >= WALL_EMOJI


def invites_in(post: Post) -> list[str]:
    """Its links to join a Discord server or a Slack workspace, without the scheme."""
    text = " ".join((post.text, *post.extras)) if post.extras else post.text
    return _INVITE.findall(text) if "/" in text else []


def quotation_marks(text: str) -> frozenset[str]:
    """The punctuation and words in it with which people quote spam, ask about it or warn of it."""
    return frozenset(_QUOTING.findall(text.lower()))


def _letters(text: str) -> int:
    return len(_LETTER.findall(text)) + len(_UNSPACED_LETTER.findall(text))
