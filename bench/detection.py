"""Quality with and without the encoder, and how Hatakeyama's seed sets do."""

from bench.common import ROOT, held_out, table_row
from ingo_filter import Filter, Message, Mode, Term
from ingo_filter.models.polarity import worst_phrase
from ingo_learning.evaluation import flag_highest, measure
from ingo_learning.methods.polarity import Counts
from ingo_learning.packs.labelled import labelled_rows
from ingo_lexicon.text.folding import fold

TRAINING = ROOT / "learning" / "training"
INNOCENT = ("ident_", "negate_", "counter_", "slur_homonym", "target_obj")  # of HateCheck's kinds

# Table 6 of Hatakeyama et al.
SEED17 = "糞尿 バカサヨ マジキモ クズマスゴミ イボヲタ ゴキヲタ ダセー"
SEED9 = f"{SEED17} ビッチ 目糞 脱糞 糞虫 愚民"
NITTA = "セックス ヤリマン フェラ 死ね 殺す 殴る きもい うざい 不細工"
SEED_SETS = [
    SEED17,
    SEED9,
    f"{SEED17} {NITTA}",
    f"{SEED9} {NITTA}",
    "死ね 消えろ 蛆虫 カス 死ねよ",
    NITTA,
    "死ね 死ねよ 殺せ 殺す クズマスゴミ",
    "死ね 消えろ 蛆虫 カス ヤリマン フェラ 殺す きもい うざい 不細工 "
    "ビッチ クズマスゴミ 脱糞 糞虫 ダセー ゴキヲタ マジキモ 死ねよ",
]
KINDS = {"obscenity": "セックス ヤリマン フェラ ビッチ", "threat": "死ね 死ねよ 殺す 殺せ 殴る 消えろ"}


def judged(filter, rows):
    messages = (Message(row["text"], None, row.get("user"), row.get("channel")) for row in rows)
    return [verdict for _, verdict in filter.scan(messages)]


def labelled(data):
    """F1 on the sets that people labelled, and the share of HateCheck's hateful and innocent rows that are flagged."""
    english, hate = held_out(data, "en-abuse-test"), held_out(data, "en-hate-test")
    sets = {source: [row for row in english if row["source"] == source] for source in ("convabuse", "surge")}
    filters = Filter(), Filter(encoder=True)
    table_row("Set", "Quick", "With the encoder")
    for name, rows in ({"ja-abuse-test": held_out(data, "ja-abuse-test")} | sets).items():
        labels = [bool(row["label"]) for row in rows]
        table_row(f"{name}, F1", *(measure(labels, [v.flagged for v in judged(f, rows)]).f1 for f in filters))
    for name, rows in {
        "hateful": [row for row in hate if row["label"]],
        "innocent": [row for row in hate if row["kind"].startswith(INNOCENT)],
    }.items():
        table_row(
            f"HateCheck, {name}", *(f"{sum(v.flagged for v in judged(f, rows)) / len(rows):.1%}" for f in filters)
        )


def chat(data):
    """Flags for every 10,000 messages of ordinary chat, and the share that the encoder reads."""
    full = Filter(encoder=True)
    table_row("Set", "Quick", "With the encoder", "Read by the encoder")
    for name in ("ja-chat", "ja-slack", "en-chat"):
        rows = held_out(data, name)
        quick = judged(full.quick, rows)
        rates = (1e4 * sum(v.flagged for v in verdicts) / len(rows) for verdicts in (quick, judged(full, rows)))
        table_row(name, *map("{:.1f}".format, rates), f"{sum(v.needs_encoder for v in quick) / len(rows):.1%}")


def seeds(data):
    """Polarity alone, counted in ja-board, flagging as many messages as are labelled harmful."""
    board = [(fold(row.text), row.harm) for row in labelled_rows(data, TRAINING, "ja") if row.source == "ja-board"]
    tests = [
        [(folded, harm == 1) for folded, harm in board if harm != 0.5],
        [(fold(row["text"]), bool(row["label"])) for row in held_out(data, "ja-abuse-test")],
    ]
    table_row("Set", "Words", "Found", "Messages with one", "F1, ja-board", "F1, ja-abuse-test")
    for number, words in enumerate(SEED_SETS, 1):
        kinds = {word: next((k for k in KINDS if word in KINDS[k].split()), "insult") for word in words.split()}
        counts = Counts((folded for folded, _ in board), [Term(word, kind, Mode.SEED) for word, kind in kinds.items()])
        table, figures = counts.table(), []
        for test in tests:
            labels = [label for _, label in test]
            flags = flag_highest([worst_phrase(folded.tokens, table).pmi for folded, _ in test], sum(labels))
            figures.append("{:.2f} ({:.2f} to {:.2f})".format(*measure(labels, flags).f1))
        table_row(number, len(kinds), len(counts.seed_uses), counts.seeded.total(), *figures)


PARTS = (labelled, chat, seeds)
