"""What each detector adds, how polarity helps an unfamiliar community, and how Hatakeyama's seed sets do."""

from unittest.mock import patch

from bench.common import ROOT, held_out, table_row
from ingo_bot.domain.config import THRESHOLDS
from ingo_filter import Filter, Message, Mode, Term
from ingo_filter.models.harm import MAX_PASSAGE
from ingo_filter.models.polarity import worst_phrase
from ingo_filter.models.prefilter import Prefilter, pack_prefilter
from ingo_filter.stages.score import COMMUNITY_POLARITY_WEIGHT
from ingo_learning.evaluation import flag_highest, mcnemar, measure
from ingo_learning.methods.polarity import Counts, learn_polarity
from ingo_learning.packs.harm import fit_harm, training_rows
from ingo_lexicon.packs import pack_matcher, pack_terms
from ingo_lexicon.text.folding import fold

TRAINING = ROOT / "learning" / "training"
SIGNALS = ("term", "sense", "harm", "polarity")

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


def detectors(data):
    """Each column adds one detector's flags to those on its left."""
    english = held_out(data, "en-abuse-test")
    sets = {name: held_out(data, name) for name in ("ja-abuse-test", "ja-chat", "ja-slack", "en-chat")}
    sets |= {source: [row for row in english if row["source"] == source] for source in ("convabuse", "surge")}
    table_row("Set", "every listed word", *SIGNALS, "all, with interval")
    for name, found in sets.items():
        messages = (Message(row["text"], None, row.get("user"), row.get("channel")) for row in found)
        verdicts = [verdict for _, verdict in Filter().scan(messages)]
        columns = [[any(e.term for e in v.evidence + v.dismissed) for v in verdicts]]
        columns += [[any(e.signal in SIGNALS[:n] for e in v.evidence) for v in verdicts] for n in (1, 2, 3, 4)]
        if "label" in found[0]:
            qualities = [measure([bool(row["label"]) for row in found], flags) for flags in columns]
            table_row(f"{name}, F1", *(f"{q.f1.value:.3f}" for q in qualities), *qualities[-1][:3])
        else:
            table_row(f"{name}, flags per 10,000", *(f"{1e4 * sum(flags) / len(flags):.1f}" for flags in columns))


def screen(data):
    """What the screen before the harm score lets through, and the flags that it costs."""
    table_row("Set", "Passes the screen", "Flags without it", "Lost", "At high sensitivity", "Lost")
    for name in ("ja-chat", "ja-slack", "ja-abuse-test", "en-chat", "en-forums", "en-abuse-test"):
        texts, check = [row["text"] for row in held_out(data, name)], Filter().check
        passing = sum(pack_prefilter(name[:2]).passes(fold(text).text[:MAX_PASSAGE]) for text in texts)
        screened, counts = [check(text).score for text in texts], []
        with patch.object(Prefilter, "passes", lambda *_: True):
            whole = [check(text).score for text in texts]
        for bar in (THRESHOLDS["normal"], THRESHOLDS["high"]):
            flags = [score >= bar for score, unscreened in zip(screened, whole, strict=True) if unscreened >= bar]
            counts += len(flags), flags.count(False)
        table_row(name, f"{passing / len(texts):.0%}", *counts)


def unfamiliar(data):
    """The harm score never sees the board, and polarity is counted in the board's text without its labels."""
    everything = list(training_rows(data, TRAINING, "ja"))
    model = fit_harm([row._replace(source="elsewhere") for row in everything if row.source != "ja-board"], "ja")
    board = [row for row in everything if row.source == "ja-board"]
    table, proposals = learn_polarity([row.folded.text for row in board], pack_terms())
    board = [row for row in board if row.harm != 0.5]
    labels = [row.harm == 1 for row in board]
    alone = [model.log_odds(row.folded.text, pack_matcher().find(row.folded)) for row in board]
    pulls = [COMMUNITY_POLARITY_WEIGHT * worst_phrase(row.folded.tokens, table).excess for row in board]
    runs = [flag_highest(scores, sum(labels)) for scores in (alone, list(map(sum, zip(alone, pulls, strict=True))))]
    print("F1 without and with polarity:", *(measure(labels, flags).f1 for flags in runs), mcnemar(labels, *runs))
    print("Seeds proposed:", *(proposal.word for proposal in proposals[:10]))


def seeds(data):
    """Polarity alone, counted in ja-board, flagging as many messages as are labelled harmful."""
    board = [row for row in training_rows(data, TRAINING, "ja") if row.source == "ja-board"]
    tests = [
        [(row.folded, row.harm == 1) for row in board if row.harm != 0.5],
        [(fold(row["text"]), bool(row["label"])) for row in held_out(data, "ja-abuse-test")],
    ]
    table_row("Set", "Words", "Found", "Messages with one", "F1, ja-board", "F1, ja-abuse-test")
    for number, words in enumerate(SEED_SETS, 1):
        kinds = {word: next((k for k in KINDS if word in KINDS[k].split()), "insult") for word in words.split()}
        counts = Counts((row.folded for row in board), [Term(word, kind, Mode.SEED) for word, kind in kinds.items()])
        table, figures = counts.table(), []
        for test in tests:
            labels = [label for _, label in test]
            flags = flag_highest([worst_phrase(folded.tokens, table).pmi for folded, _ in test], sum(labels))
            figures.append("{:.2f} ({:.2f} to {:.2f})".format(*measure(labels, flags).f1))
        table_row(number, len(kinds), len(counts.seed_uses), counts.seeded.total(), *figures)


PARTS = (detectors, screen, unfamiliar, seeds)
