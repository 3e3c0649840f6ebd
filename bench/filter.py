"""The filter against its peers, in one run, on messages that the run has not yet seen."""

import random
import time
from statistics import median

from sudachipy import Dictionary

from bench.common import ROUNDS, compare, rates, seconds, shuffled_texts
from ingo_filter import Filter, Mode, Term
from ingo_lexicon.packs import pack_terms


def bare_sudachi():
    tokenize = Dictionary().tokenizer().tokenize
    return lambda text: [morpheme.normalized_form() for morpheme in tokenize(text)]


def check(data):
    import glin_profanity
    import profanity_check

    glin = glin_profanity.Filter({"languages": ["english"], "detect_leetspeak": True, "normalize_unicode": True})
    peers = {
        "glin-profanity": (glin.is_profane, 10),
        "alt-profanity-check": (lambda t: profanity_check.predict([t]), 40),
    }
    compare("Filter.check, English", rates({"ingo": (Filter().check, 1), **peers}, shuffled_texts(data, "en-chat")))
    peers = {"bare Sudachi": (bare_sudachi(), 1)}
    compare("Filter.check, Japanese", rates({"ingo": (Filter().check, 1), **peers}, shuffled_texts(data, "ja-chat")))


def floods():
    """For each slow path, new texts of 4,000 characters made to reach it."""
    rng = random.Random(0)
    terms = [term.text.strip("*") for term in pack_terms() if term.mode in (Mode.ALWAYS, Mode.CONTEXT)]
    latin, japanese = [t for t in terms if t.isascii()], [t for t in terms if not t.isascii()]
    short, emoji = [t for t in japanese if len(t) < 3], [t for t in japanese if not t.isalnum()]
    letters = "abcdefghijklmnopqrstuvwxyz"
    units = {
        "English terms": lambda: rng.choice(latin) + " ",
        "Japanese terms": lambda: rng.choice(japanese),
        "one-character terms": lambda: rng.choice("草氷豚紙s") + " ",
        "spaced Japanese terms": lambda: " ".join(rng.choice(japanese)) + "、",
        "short Japanese terms": lambda: rng.choice(short),
        "Japanese terms with emoji inside": lambda: rng.choice("🌿🔥*").join(rng.choice(japanese)),
        "emoji": lambda: rng.choice(emoji),
        "terms in leetspeak": lambda: rng.choice(latin).translate(str.maketrans("oeai", "0341")) + " ",
        "leetspeak": lambda: "".join(rng.choices(letters + "013$!", k=5)) + " ",
        "stretched words": lambda: "".join(c * 3 for c in rng.sample(letters, 4)) + "1 ",
        "masks": lambda: f"{rng.choice('scb')}*{''.join(rng.choices(letters, k=2))} ",
        "styled letters": lambda: "".join(chr(ord(c) + 0xFEE0) + "\u0301" for c in rng.choice(latin) if c != " ") + " ",
        "random kana": lambda: chr(rng.randrange(0x3041, 0x30F6)),
        "expanding characters": lambda: rng.choice("㍿㌔草"),
    }
    return {
        name: ["".join(unit() for _ in range(4000))[:4000] for _ in range(ROUNDS + 1)] for name, unit in units.items()
    }


def worst(data):
    check, sudachi = Filter().check, bare_sudachi()
    texts = floods()
    timings = {name: median([seconds(check, text) for text in each][1:]) * 1000 for name, each in texts.items()}
    timings["(bare Sudachi on random kana)"] = median(seconds(sudachi, text) for text in texts["random kana"]) * 1000
    print("4,000 characters, ms:", ", ".join(f"{n} {t:.1f}" for n, t in sorted(timings.items(), key=lambda i: -i[1])))


def terms(data):
    rng, alphabets = random.Random(0), ("abcdefghijklmnopqrstuvwxyz", [chr(c) for c in range(ord("ァ"), ord("ン"))])
    many = [Term("".join(rng.choices(alphabets[n % 2], k=rng.randint(5, 10)))) for n in range(100_000)]
    start = time.perf_counter()
    large = Filter(many)
    print(f"100,000 terms: built in {time.perf_counter() - start:.1f} s;", end=" ")
    print(f"one more is live in {seconds(lambda: large.with_terms([Term('zorblax')]).check('zorblax')):.3f} s")
    for name in ("en-chat", "ja-chat"):
        contestants = {"ingo": (large.check, 1), "the packs alone": (Filter().check, 1)}
        compare(f"100,000 terms, {name}", rates(contestants, shuffled_texts(data, name)))


PARTS = (check, worst, terms)
