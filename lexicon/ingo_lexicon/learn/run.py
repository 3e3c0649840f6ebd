"""One learning run: messages and known terms in, suggestions and a model out."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor

from ingo_lexicon.learn.compounds import join_compounds
from ingo_lexicon.learn.corpus import Progress, read_corpus, silent
from ingo_lexicon.learn.discovery import discover
from ingo_lexicon.learn.embedding import embed
from ingo_lexicon.learn.evidence import describe
from ingo_lexicon.learn.results import Decision, Learned, TooLittleData
from ingo_lexicon.learn.senses import coded_uses, learn_senses
from ingo_lexicon.matching import term_key
from ingo_lexicon.message import Message
from ingo_lexicon.model import Model
from ingo_lexicon.terms import Mode, Term

FEWEST_MESSAGES = 100


def learn(
    messages: Iterable[Message],
    terms: Iterable[Term],
    *,
    rejected: Iterable[str] = (),
    decisions: Sequence[Decision] = (),
    top: int = 50,
    method: str = "default",
    seed: int = 0,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Learned:
    """`terms` is every entry in force. The same input and seed give the same result."""
    terms, progress = tuple(terms), progress or silent
    corpus = join_compounds(read_corpus(messages, terms, executor, progress))
    if len(corpus) < FEWEST_MESSAGES:
        raise TooLittleData(
            f"learning needs {FEWEST_MESSAGES} messages, and has {len(corpus)}",
            f"学習には{FEWEST_MESSAGES}件のメッセージが必要です(現在{len(corpus)}件)",
        )
    vectors = embed(corpus, seed)
    coded = coded_uses(corpus)
    settled = {term_key(text) for text in (*rejected, *(term.text for term in terms if term.mode is not Mode.SEED))}
    suggestions = []
    for finding in discover(corpus, vectors, coded, seed):
        suggestion = describe(corpus, finding)
        if term_key(suggestion.term) not in settled:
            settled.add(term_key(suggestion.term))
            suggestions.append(suggestion)
        if len(suggestions) >= top:
            break
    return Learned(Model(senses=learn_senses(corpus, vectors, terms, decisions=decisions, seed=seed)), tuple(suggestions))
