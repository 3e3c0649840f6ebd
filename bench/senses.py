"""What the peripheral-word dictionary, its concept classes and earlier messages each add, on text it never saw."""

import random
import re

from bench.common import ROOT, held_out, table_row
from ingo_filter import Filter, Message, Mode, Term
from ingo_filter.models.community import Model
from ingo_filter.models.senses import SenseClassifier
from ingo_learning.corpus import read_corpus
from ingo_learning.methods.senses import learn_senses
from ingo_learning.packs.sense_rows import read_rows
from ingo_learning.packs.senses import feature_spread, train_senses
from ingo_lexicon.message import with_context
from ingo_lexicon.packs import pack_matcher
from ingo_lexicon.senses import pack_senses
from ingo_lexicon.senses.dictionary import is_class
from ingo_lexicon.senses.features import PRIOR, TERM
from ingo_lexicon.text.folding import fold

DRUG_WORDS = {"weed", "pot", "acid", "coke", "molly", "dope", "bud", "hash", "herb", "grass", "crack"}
DRUGS_ANYWHERE = {"weed", "dope", "molly"}

# For each topic, the words that are known, and those that get an everyday word as their new name.
TOPICS = {
    "music": ("ピアノ バイオリン ホルン ウクレレ", "ギター フルート トランペット クラリネット サックス トロンボーン"),
    "abroad": ("イタリア ハワイ カナダ スイス", "フランス ドイツ 台湾 スペイン イギリス オーストラリア ベトナム"),
    "fruit": ("りんご スイカ ぶどう キウイ", "みかん バナナ メロン マンゴー パイナップル さくらんぼ イチゴ"),
    "meals": ("ラーメン ハンバーグ シチュー グラタン", "うどん パスタ 焼きそば 餃子 オムライス 唐揚げ そうめん"),
    "pets": ("インコ 柴犬 ウサギ フェレット", "ハムスター チワワ トイプードル モルモット 文鳥 ポメラニアン"),
}
COVERS = (
    "新幹線 飛行機 公園 病院 図書館 美術館 メガネ 靴下 ソファ ベッド 紅葉 ベランダ 手帳 日記 ラジオ 新聞 パズル 浴衣 "
    "バイク トイレ 玄関 屋根 砂糖 豆腐 紅茶 自転車 パソコン イヤホン 花粉 ダンス ヨガ 水族館 貯金 宝くじ 冷蔵庫 扇風機"
)


def with_earlier(data, name):
    """Messages, each with the ones before it and its label."""
    rows = held_out(data, name)
    messages = [Message(row["text"], user=row.get("user"), channel=row.get("channel")) for row in rows]
    return [(*pair, row.get("label")) for pair, row in zip(with_context(messages), rows, strict=True)]


def share(flags):
    return f"{sum(flags) / len(flags):.1%}"


def packs(data):
    rows, classes = read_rows(data, ROOT / "learning" / "training"), pack_senses().classes

    def retrained(keep):
        return SenseClassifier(
            packs=train_senses(rows, classes, lambda *feature: keep(*feature) * feature_spread(*feature))
        )

    variants = {
        "a word list": (None, False),
        "priors": (retrained(lambda scope, role, key: role in (PRIOR, TERM)), False),
        "+ neighbours": (retrained(lambda scope, role, key: not is_class(key)), False),
        "+ classes": (SenseClassifier(), False),
        "+ earlier messages": (SenseClassifier(), True),
    }
    fresh = [line.split("\t") for line in (ROOT / "bench/senses.tsv").read_text(encoding="utf-8").splitlines()[1:]]
    sets = {name: with_earlier(data, name) for name in ("en-forums", "ja-chat", "ja-slack", "en-chat")}
    sets["fresh"] = [(Message(text), (), label != "literal") for label, _, text in fresh]
    read = {name: list(with_hits(messages)) for name, messages in sets.items()}
    table_row("", "forums coded", "literal", "fresh coded", "literal", "ja-chat", "ja-slack", "en-chat")
    for title, variant in variants.items():
        found = {name: [(flagged_terms(*variant, *row[:4]), *row[4:]) for row in read[name]] for name in sets}
        cells = [
            share([bool(terms & words) for terms, said, label in found["en-forums"] if label == coded and said & words])
            for coded, words in ((1, DRUG_WORDS), (0, DRUG_WORDS - DRUGS_ANYWHERE))
        ]
        cells += [share([bool(terms) for terms, _, label in found["fresh"] if label == coded]) for coded in (1, 0)]
        for name in ("ja-chat", "ja-slack", "en-chat"):
            cells.append(f"{10_000 * sum(bool(terms) for terms, *_ in found[name]) / len(sets[name]):.1f}")
        table_row(title, *cells)


def with_hits(messages):
    for message, earlier, label in messages:
        folded = fold(message.text)
        hits, said = pack_matcher().find(folded), set(re.findall("[a-z]+", folded.text)) & DRUG_WORDS
        if said or any(hit.term.mode is Mode.CONTEXT for hit in hits):
            yield folded, hits, earlier, message.user, said, label


def flagged_terms(judge, in_context, folded, hits, earlier, user):
    if judge:
        hits = [
            j.hit for j in judge.classify(folded, hits, earlier if in_context else (), user) if j.probability >= 0.5
        ]
    return {hit.term.text for hit in hits if hit.term.mode is Mode.CONTEXT}


def planted(data):
    """Rename words in real chat, learn from its first three quarters, and judge the last."""
    covers, renames, terms = random.Random(0).sample(COVERS.split(), len(COVERS.split())), {}, []
    for topic, (known, hidden) in TOPICS.items():
        renames |= {word: covers.pop() for word in hidden.split()}
        terms += [Term(word, topic) for word in known.split()]
        terms += [Term(renames[word], topic, Mode.CONTEXT) for word in hidden.split()]
    pattern = re.compile(f"(?<![ァ-ー])(?:{'|'.join(renames)})(?![ァ-ー])")
    chat = [message for message, *_ in with_earlier(data, "ja-chat")]
    coded = [{renames[word] for word in pattern.findall(message.text)} for message in chat]
    chat = [message._replace(text=pattern.sub(lambda match: renames[match[0]], message.text)) for message in chat]
    cut = len(chat) * 3 // 4
    uses = [
        (message, earlier, cover, cover in names)
        for (message, earlier), names in zip(with_context(chat[cut:]), coded[cut:], strict=True)
        for cover in renames.values()
        if cover in message.text
    ]
    table_row("messages learned from", "coded", "literal", "with earlier messages: coded", "literal")
    for size in (0, 40_000, cut):
        corpus = read_corpus(chat[:size], terms)
        model = Model(senses=learn_senses(corpus, terms)) if size else None
        check, cells = Filter(terms, packs=False, model=model).check, [f"{size:,}"]
        for in_context in (False, True):
            flags = [[], []]
            for message, earlier, cover, is_coded in uses:
                verdict = check(message.text, earlier if in_context else (), message.user)
                flags[is_coded].append(any(evidence.term == cover for evidence in verdict.evidence))
            cells += map(share, reversed(flags))
        table_row(*cells)


PARTS = (packs, planted)
