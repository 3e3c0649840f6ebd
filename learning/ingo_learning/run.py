"""One learning run: messages and known terms in, suggestions and a model out."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ingo_filter.encoder.masked import MaskedModel
from ingo_filter.models.community import Model
from ingo_learning.corpus import read_corpus, silent
from ingo_learning.corpus.compounds import join_compounds
from ingo_learning.methods.candidates import Candidate
from ingo_learning.methods.discovery import discover
from ingo_learning.methods.discovery.search import Search
from ingo_learning.methods.discovery.seeds import coded_uses
from ingo_learning.methods.discovery.vocabulary import possible_codewords
from ingo_learning.methods.hada import hada, nouns
from ingo_learning.results import Decision, Learned, Progress, TooLittleData, say
from ingo_learning.suggestions import limit_review, new_suggestions
from ingo_lexicon.errors import IngoError
from ingo_lexicon.matching import term_key
from ingo_lexicon.message import Message
from ingo_lexicon.terms import Mode, Term, codewords

METHODS = "default", "hada", "nouns"
MIN_MESSAGES = 100
_WORDS_TO_REVIEW, _SEEDS_TO_REVIEW = 10, 2  # the most that one run puts before moderators


def learn(
    messages: Iterable[Message],
    terms: Iterable[Term],
    *,
    rejected: Iterable[str] = (),
    decisions: Sequence[Decision] = (),
    top: int = 50,
    method: str = "default",
    frozen: bool = False,
    encoder: bool | Path = False,
    cache: Mapping[str, bytes] | None = None,
    names: Iterable[str] = (),
    seed: int = 0,
    progress: Progress = silent,
    workers: AbstractContextManager[Executor | None] | None = None,
) -> Learned:
    """Suggest up to `top` new terms and, unless `frozen`, fit a model. The same input and seed give the same result.

    terms: every entry in force.
    rejected: words never to suggest again.
    frozen: fit nothing to the messages or the decisions; the model is then empty.
    encoder: True, or the folder of the encoder, to use it.
    cache: the entries of earlier runs' `Learned.cache`, which spare the encoder those messages.
    names: members' names, which are never suggested. Those in `Message.user` need not be given.
    """
    terms, refused = tuple(terms), set(map(term_key, rejected))
    if method not in METHODS:
        raise IngoError(f"there is no method {method!r}: choose {', '.join(METHODS)}")
    if frozen and method == "hada":
        raise IngoError("Hada's method fits word vectors to the messages, so it cannot be frozen")
    if not codewords(terms):
        raise TooLittleData(say("too_little.terms"))
    with workers or nullcontext() as executor:
        corpus = join_compounds(read_corpus(messages, terms, executor, progress))
        if len(corpus) < MIN_MESSAGES:
            raise TooLittleData(say("too_little.messages", needed=MIN_MESSAGES, found=len(corpus)))
        trained = None
        if not frozen:
            from ingo_learning.training import train

            trained = train(corpus, terms, executor, seed, progress)

    settled = refused | {term_key(term.text) for term in terms if term.mode is not Mode.SEED}
    possible, result = possible_codewords(corpus, names, settled), Learned(Model(), ())
    found: Iterable[Candidate] = ()
    companions: Iterable[Candidate] = ()
    try:
        if method == "default":
            vectors, model = trained.vectors if trained else None, MaskedModel(encoder) if encoder else None
            search = Search(corpus, terms, possible, vectors, model, cache, seed, progress)
            found, companions = discover(search, terms)
            result = replace(result, cache=search.cache)
        else:
            coded = coded_uses(corpus, terms)
            found = hada(corpus, coded, seed) if method == "hada" else nouns(corpus, coded)
    except TooLittleData as error:
        result = replace(result, missing=error)  # the model can still learn from the moderators' decisions

    best = dict(islice(new_suggestions(corpus, (c for c in found if possible[c.word]), set(settled)), top))
    settled |= {term_key(suggestion.term) for suggestion in best.values() if suggestion.worth_review}
    related = tuple(suggestion for _, suggestion in islice(new_suggestions(corpus, companions, settled), top))
    result = replace(result, suggestions=limit_review(best.values(), _WORDS_TO_REVIEW), related=related)
    if not trained:
        return result
    progress("Learning senses", 0, 0)
    reviewed = zip(best, result.suggestions, strict=True)
    candidates = {word: s.category for word, s in reviewed if s.worth_review and s.mode is Mode.CONTEXT}
    proposed = new_suggestions(corpus, trained.proposed_seeds, set(refused))
    seeds = limit_review((replace(s, mode=Mode.SEED) for _, s in islice(proposed, top)), _SEEDS_TO_REVIEW)
    return replace(result, model=trained.model(candidates, decisions), seeds=seeds)
