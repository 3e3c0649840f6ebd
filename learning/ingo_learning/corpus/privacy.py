"""A stored model holds only the words and phrases that several members wrote, so that it gives nobody's text away."""

import numpy as np

from ingo_learning.corpus import Corpus
from ingo_learning.corpus.matrices import one_hot

MIN_AUTHORS = 5  # set by hand


def common_words(corpus: Corpus) -> set[str]:
    """The words that at least MIN_AUTHORS accounts wrote."""
    by_account = one_hot(corpus.accounts, corpus.accounts.max() + 1).T.tocsr() @ corpus.bags
    authors = np.bincount(by_account.indices, minlength=len(corpus.words))
    return {corpus.words[word] for word in np.flatnonzero(authors >= MIN_AUTHORS).tolist()}
