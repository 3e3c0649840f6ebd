"""What single characters stand for."""

import unicodedata

from ingo_lexicon.memo import Memo

VOICING = "\u3099\u309a"
HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}

# Cyrillic and Greek letters, € and ¡ have their own use, so they are read as Latin only in context.
FOREIGN_LOOKALIKES = str.maketrans(
    "авсԁеһніјкӏморԛѕтухԝпгьαβεηικμνορτυχωϲ€¡", "abcdehhijklmopqstyxwnrbabenikmvoptuxwcei"
)

_SINGLE = dict(zip("ɑɡıłøđħß¢‘’ʼ‐‑‒–−〜○◯●゛゜", [*"agilodh", "ss", *"c'''-----~〇〇〇", *VOICING], strict=True))
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"
_LETTER_NAMES = ("LATIN LETTER SMALL CAPITAL ", "REGIONAL INDICATOR SYMBOL LETTER ")
_ENCLOSED_NAMES = ("NEGATIVE CIRCLED LATIN CAPITAL LETTER ", "NEGATIVE SQUARED LATIN CAPITAL LETTER ")
_LONGEST_EXPANSION = 4  # ﷺ would become 18 characters


def _plain(character: str) -> str:
    """Ｈ, 𝐡, ʜ and 🅷 are h, é is e, ｶ is カ; invisible characters, stacked marks and skin tones are nothing."""
    if character in _SINGLE:
        return _SINGLE[character]
    kind = unicodedata.category(character)
    if character in VOICING or character == "\n":
        return character
    if kind in ("Zs", "Zl", "Zp") or character in "\t\r\u2800":
        return " "
    if kind in ("Mn", "Me", "Cf", "Cc") or character in _BLANK_LETTERS or "🏻" <= character <= "🏿":
        return ""
    if kind == "Cs":
        return "\ufffd"
    name = unicodedata.name(character, "")
    if name.startswith(_LETTER_NAMES + _ENCLOSED_NAMES) and name[-2] == " ":
        return name[-1].lower()
    plain = unicodedata.normalize("NFKC", character).lower()
    if name.startswith(("LATIN", "MATHEMATICAL")) or " " in plain:
        plain = "".join(c for c in unicodedata.normalize("NFD", plain) if not unicodedata.combining(c))
    if len(plain) > _LONGEST_EXPANSION:
        return "\ufffd"
    return "".join(_SINGLE.get(c, c) for c in plain)


PLAIN = Memo[int, str](lambda code: _plain(chr(code)))

is_gap = Memo[str, bool](lambda character: character.isspace() or unicodedata.category(character)[0] == "P").__getitem__
