"""Guess the sense of each use in a corpus, with what a filter never has: the messages that came after it."""

import numpy as np
from scipy import sparse, special

from ingo_lexicon.learn.corpus import NOBODY, Corpus, Floats, Ints
from ingo_lexicon.learn.regression import fit_logistic


def guess_senses(corpus: Corpus, vectors: Floats, coded: Ints, plain: Ints, open_uses: Ints) -> Floats:
    """The chance that each open use is like the `coded` uses rather than the `plain` ones."""
    uses = np.concatenate([coded, plain, open_uses])
    known = len(coded) + len(plain)
    own = corpus.bags[corpus.message_of[uses]]
    previous = corpus.previous[corpus.message_of[uses]]
    bags = own + sparse.diags_array((previous != NOBODY) * 0.5) @ corpus.bags[previous]
    itself = sparse.csr_array((np.ones(len(uses)), (np.arange(len(uses)), corpus.tokens[uses])), bags.shape)
    bags = bags - bags.multiply(itself)
    design = sparse.hstack([bags * 0.7, sparse.csr_array(bags @ vectors * 0.5), np.full((len(uses), 1), 5.0)]).tocsr()
    solution = fit_logistic(design[:known], np.arange(known) < len(coded), np.ones(known))
    ratios = design[known:] @ solution - np.log(len(coded) / len(plain))
    words = np.unique(corpus.tokens[open_uses], return_inverse=True)[1]
    chances: Floats = special.expit(ratios)
    for _ in range(30):
        shares = (np.bincount(words, chances) + 0.5) / (np.bincount(words) + 1.5)
        chances = special.expit(ratios + special.logit(shares)[words])
    return chances
