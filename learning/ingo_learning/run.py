"""One learning run: messages and known terms in, suggestions and a model out."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import islice

import numpy as np

from ingo_filter.models.community import Model
from ingo_learning.corpus import Corpus, read_corpus, silent
from ingo_learning.corpus.arrays import Flags
from ingo_learning.corpus.compounds import join_compounds
from ingo_learning.harm.corrections import learn_corrections
from ingo_learning.methods.candidates import Candidate
from ingo_learning.methods.discovery import discover
from ingo_learning.methods.embedding import embed
from ingo_learning.methods.gini import Grouping
from ingo_learning.methods.hada import hada, nouns
from ingo_learning.methods.polarity import SeedProposal, learn_polarity
from ingo_learning.methods.senses import learn_senses
from ingo_learning.results import Decision, Learned, Progress, Suggestion, TooLittleData, say
from ingo_learning.suggestions import describe
from ingo_lexicon.errors import IngoError
from ingo_lexicon.matching import term_key
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Mode, Term, codewords

METHODS = "default", "hada", "nouns"
MIN_MESSAGES = 100
_WORDS_TO_REVIEW, _SEEDS_TO_REVIEW = 10, 2
_SENSES_PREPARED = 20


def learn(
    messages: Iterable[Message],
    terms: Iterable[Term],
    *,
    rejected: Iterable[str] = (),
    decisions: Sequence[Decision] = (),
    top: int = 50,
    method: str = "default",
    seed: int = 0,
    progress: Progress = silent,
    workers: AbstractContextManager[Executor | None] | None = None,
) -> Learned:
    """`terms` is every entry in force. The same input and seed give the same result."""
    terms, refused = tuple(terms), set(map(term_key, rejected))
    if method not in METHODS:
        raise IngoError(f"there is no method {method!r}: choose {', '.join(METHODS)}")
    if not codewords(terms):
        raise TooLittleData(say("too_little.terms"))
    with workers or nullcontext() as executor:  # they tokenise and count, and the rest needs their memory
        corpus = read_corpus(messages, terms, executor, progress)
        if len(corpus) < MIN_MESSAGES:
            raise TooLittleData(say("too_little.messages", needed=MIN_MESSAGES, found=len(corpus)))
        polarity, proposals = learn_polarity(corpus.texts, terms, executor, progress)
    corpus = join_compounds(corpus)
    progress("Learning word vectors", 0, 0)
    vectors, coded = embed(corpus, seed), _seed_uses(corpus, terms)
    found: Iterable[Candidate] = ()
    companions: Iterable[Candidate] = ()
    missing = None
    try:
        if method == "default":
            found, companions = discover(corpus, vectors, coded, _numbers(corpus, refused), seed, progress)
        else:
            found = hada(corpus, coded, seed) if method == "hada" else nouns(corpus, coded)
    except TooLittleData as error:
        missing = error  # the model can still learn from the moderators' decisions

    settled = refused | {term_key(term.text) for term in terms if term.mode is not Mode.SEED}
    best = dict(islice(_new(corpus, found, settled), max(top, _SENSES_PREPARED)))
    related = dict(islice(_new(corpus, companions, settled), top))

    progress("Learning senses", 0, 0)
    candidates = {word: s.category for word, s in best.items() if s.worth_review and s.mode is Mode.CONTEXT}
    candidates = dict(islice(candidates.items(), _SENSES_PREPARED))
    senses = learn_senses(corpus, vectors, terms, candidates=candidates, decisions=decisions, seed=seed)
    seeds = (replace(s, mode=Mode.SEED) for _, s in _new(corpus, _as_findings(corpus, proposals), set(refused)))
    return Learned(
        Model(harm=learn_corrections(decisions, corpus.texts, seed), polarity=polarity, senses=senses),
        suggestions=_only_a_few(islice(best.values(), top), _WORDS_TO_REVIEW),
        related=tuple(related.values()),
        seeds=_only_a_few(islice(seeds, top), _SEEDS_TO_REVIEW),
        missing=missing,
    )


def _seed_uses(corpus: Corpus, terms: Sequence[Term]) -> Flags:
    """The uses known to be coded. A category with only `context` terms has nothing better than all of theirs."""
    anchored = {term.category for term in terms if term.mode is Mode.ALWAYS}
    coded = corpus.coded.copy()
    coded[corpus.uses_of([word for word, term in corpus.known.items() if term.category not in anchored])] = True
    return coded


def _numbers(corpus: Corpus, keys: set[str]) -> list[int]:
    return [word for word, text in enumerate(corpus.words) if term_key(text) in keys] if keys else []


def _new(corpus: Corpus, candidates: Iterable[Candidate], settled: set[str]) -> Iterator[tuple[int, Suggestion]]:
    """Describe each word that is not yet settled, which it then is."""
    by_user = Grouping(corpus.users, corpus.lengths)
    for candidate in candidates:
        if (lemma := term_key(corpus.words[candidate.word])) in settled:
            continue
        suggestion = describe(corpus, candidate, by_user)
        if suggestion and term_key(suggestion.term) not in settled:
            settled.update((lemma, term_key(suggestion.term)))
            yield candidate.word, suggestion


def _as_findings(corpus: Corpus, proposals: Iterable[SeedProposal]) -> Iterator[Candidate]:
    numbers = {text: word for word, text in enumerate(corpus.words) if corpus.counts[word]}
    for text, category, orientation in proposals:
        if (word := numbers.get(text)) is not None:
            yield Candidate(word, category, orientation, corpus.uses_of([word]), convincing=True)


def _only_a_few(suggestions: Iterable[Suggestion], most: int) -> tuple[Suggestion, ...]:
    """Leave `worth_review` on the best alone."""
    listed = list(suggestions)
    places = np.cumsum([suggestion.worth_review for suggestion in listed])
    return tuple(
        s if place <= most else replace(s, worth_review=False) for s, place in zip(listed, places, strict=True)
    )
