"""The peripheral-word dictionary, which tells a codeword from the everyday word (after Hashimoto et al.'s SAGE)."""

from ingo_lexicon.senses.dictionary import Senses, pack_senses
from ingo_lexicon.senses.judge import Judge, Judgement
from ingo_lexicon.senses.lookup import Periphery, peripheral_words

__all__ = ["Judge", "Judgement", "Periphery", "Senses", "pack_senses", "peripheral_words"]
