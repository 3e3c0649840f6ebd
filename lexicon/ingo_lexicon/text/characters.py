"""What single characters stand for."""

import unicodedata

from ingo_lexicon.memo import Memo

VOICING = "\u3099\u309a"
HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}

# Cyrillic and Greek letters, € and ¡ have their own use, so they are read as Latin only in context.
FOREIGN_LOOKALIKES = str.maketrans(
    "авсԁеһніјкӏморԛѕтухԝпгьαβεηικμνορτυχωϲ€¡", "abcdehhijklmopqstyxwnrbabenikmvoptuxwcei"
)

# Letters that only upside-down text has, and then all that such text is made of.
TURNED = "ɐɔǝɟƃᵷɓɥᴉɾʞɯɹʇʌʍʎƆƎℲ⅁⅄ᗡᴚ"
TURNED_ALPHABET = dict(
    zip(
        TURNED + "qpılʃꞁuodbsnxz∀HIſ˥WNOԀS⊥┴∩ΛMXZ,'˙¡¿",
        "acefggghijkmrtvwycefgydr" + "bdilllnopqsuxzahijlmnopsttuvwxz',.!?",
        strict=True,
    )
)
# The pairs of regional indicators that are drawn as a flag, by their first letter (ISO 3166 and Unicode's additions).
FLAGS = frozenset(
    group[0] + second
    for group in """a:cdefgilmoqrstuwxz b:abdefghijlmnoqrstvwyz c:acdfghiklmnopruvwxyz d:egjkmoz e:aceghrstu f:ijkmor
    g:abdefghilmnpqrstuwy h:kmnrtu i:cdelmnoqrst j:emop k:eghimnprwyz l:abcikrstuvy m:acdefghklmnopqrstuvwxyz
    n:acefgilopruz o:m p:aefghklmnrstwy q:a r:eosuw s:abcdeghijklmnorstvxyz t:acdfghjklmnortvwz u:agmnsyz v:aceginu
    w:fs x:k y:et z:amw""".split()  # noqa: SIM905
    for second in group[2:]
)

_SINGLE = dict(zip("ɑɡıłøđħß¢‘’ʼ‐‑‒–−〜○◯●゛゜", [*"agilodh", "ss", *"c'''-----~〇〇〇", *VOICING], strict=True))
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"
_LETTER_NAMES = (
    "LATIN LETTER SMALL CAPITAL ",
    "NEGATIVE CIRCLED LATIN CAPITAL LETTER ",
    "NEGATIVE SQUARED LATIN CAPITAL LETTER ",
)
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
    if name.startswith(_LETTER_NAMES) and name[-2] == " ":
        return name[-1].lower()
    plain = unicodedata.normalize("NFKC", character).lower()
    if name.startswith(("LATIN", "MATHEMATICAL")) or " " in plain:
        plain = "".join(c for c in unicodedata.normalize("NFD", plain) if not unicodedata.combining(c))
    if len(plain) > _LONGEST_EXPANSION:
        return "\ufffd"
    return "".join(_SINGLE.get(c, c) for c in plain)


PLAIN = Memo[int, str](lambda code: _plain(chr(code)))

is_gap = Memo[str, bool](lambda character: character.isspace() or unicodedata.category(character)[0] == "P").__getitem__
