"""The default method: find the words that are used where known codewords are. See docs/discovery.md."""

from collections.abc import Iterator, Sequence

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.arrays import Flags, Floats, Ints, sampling_rates
from ingo_learning.corpus.tokenising import Kind
from ingo_learning.methods.candidates import Candidate, voices
from ingo_learning.methods.discovery.ranking import Ranking, rank
from ingo_learning.methods.discovery.signals import Signals, measure
from ingo_learning.methods.discovery.surroundings import Surroundings
from ingo_learning.results import Progress, TooLittleData, say
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.terms import Mode

FEWEST_SEEDS = 5  # messages with a known term of one category
_MAX_USES, _MAX_USES_OF_A_WORD = 3_000_000, 2_000
_MIN_CONVERSATIONS = 8
_RELATED = 1.0


def discover(
    corpus: Corpus, vectors: Floats, coded: Flags, rejected: Sequence[int], seed: int, progress: Progress
) -> tuple[list[Candidate], list[Candidate]]:
    """Codewords, and the words that go with them, each best first. `coded` marks the uses to start from."""
    seeds = _seeds_by_category(corpus, coded)
    progress("Studying surroundings", 0, 0)
    rng, built_in = np.random.default_rng(seed), set(pack_terms())
    around = Surroundings(corpus, sample_uses(corpus, coded, rng), vectors, rng)
    own = {word: term for word, term in corpus.known.items() if term.mode is Mode.CONTEXT and term not in built_in}
    codewords, related = list[Candidate](), list[Candidate]()
    for done, (category, uses) in enumerate(seeds.items()):
        progress("Looking for codewords", done, len(seeds))
        if not (rows := np.isin(around.uses, uses)).any():
            continue
        approved = [word for word, term in own.items() if term.category == category]
        signals = measure(around, rows, approved, rejected, rng)
        if not len(signals.words):
            continue
        ranking = rank(signals)
        if not _is_established(corpus, around, rows):
            ranking.convincing[:] = False
        for at, candidate in enumerate(_findings(around, rows, category, signals, ranking)):
            if candidate.word in corpus.known:
                continue
            if not ranking.companions[at]:
                codewords.append(candidate)
            if ranking.relatedness[at] > _RELATED and corpus.counts[candidate.word] < max(len(corpus) / 5, 50):
                related.append(candidate._replace(score=float(ranking.relatedness[at]), stands_for=None))
    return sorted(codewords, key=lambda found: -found.score), sorted(related, key=lambda found: -found.score)


def sample_uses(corpus: Corpus, coded: Flags, rng: np.random.Generator) -> Ints:
    """The uses to judge, one a message for each word. Those of the commonest words are thinned out."""
    counts = corpus.counts
    eligible = (corpus.kinds == Kind.NOUN) & (counts > 1) & np.array([not word.isdigit() for word in corpus.words])
    chances = sampling_rates(counts * eligible, _MAX_USES_OF_A_WORD, _MAX_USES)
    uses = np.flatnonzero(coded | (rng.random(len(coded), np.float32) < chances[corpus.tokens]))
    places = corpus.message_of(uses).astype(np.int64) * len(counts) + corpus.tokens[uses]
    return np.sort(uses[np.unique(places, return_index=True)[1]])


def _seeds_by_category(corpus: Corpus, coded: Flags) -> dict[str, Ints]:
    """Copies of a message count once."""
    messages: dict[str, dict[tuple[str, int], int]] = {}
    places = np.flatnonzero(coded)
    for use, word, message in np.column_stack([places, corpus.tokens[places], corpus.message_of(places)]).tolist():
        messages.setdefault(corpus.known[word].category, {}).setdefault((corpus.texts[message], word), use)
    sizes = {category: len({text for text, _ in uses}) for category, uses in messages.items()}
    if (most := max(sizes.values(), default=0)) < FEWEST_SEEDS:
        raise TooLittleData(say("too_little.seeds", needed=FEWEST_SEEDS, found=most))
    return {name: np.array([*messages[name].values()]) for name in sorted(sizes) if sizes[name] >= FEWEST_SEEDS}


def _is_established(corpus: Corpus, around: Surroundings, seeds: Flags) -> bool:
    """Any chat has a few stray uses of known terms, and a larger one more. What resembles those is not news."""
    conversations = len(np.unique(around.conversations[seeds]))
    enough = max(_MIN_CONVERSATIONS, len(corpus) ** 0.5 / 15)
    return bool(conversations >= enough and len(voices(corpus, around.uses[seeds]).uses) > 1)


def _findings(
    around: Surroundings, seeds: Flags, category: str, signals: Signals, ranking: Ranking
) -> Iterator[Candidate]:
    """One for each shortlisted word, standing for the known term whose settings its coded uses are nearest to."""
    coded = np.flatnonzero((ranking.mixture.chances[signals.mentions] > 0.5) & (signals.clarity > signals.bar))
    coded = coded[np.lexsort((-signals.clarity[coded], signals.owners[signals.mentions[coded]]))]
    rows, owners = signals.rows[coded], signals.owners[signals.mentions[coded]]
    known, kinds, known_uses = np.unique(around.words[seeds], return_inverse=True, return_counts=True)
    theirs = around.mean_topics(np.flatnonzero(seeds), kinds, len(known)) * (known_uses / (known_uses + 3))[:, None]
    nearest = known[(around.mean_topics(rows, owners, len(signals.words)) @ theirs.T).argmax(axis=1)]
    uses = np.split(around.uses[rows], np.bincount(owners, minlength=len(signals.words)).cumsum())
    for at, word in enumerate(signals.words.tolist()):
        score, share, convincing = float(ranking.scores[at]), ranking.mixture.shares[at], ranking.convincing[at]
        yield Candidate(word, category, score, uses[at], share, int(nearest[at]), bool(convincing))
