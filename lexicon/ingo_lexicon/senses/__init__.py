"""The peripheral-word dictionary, which tells a codeword from the everyday word (after Hashimoto et al.'s SAGE)."""

from ingo_lexicon.senses.dictionary import SenseDictionary, pack_senses
from ingo_lexicon.senses.lookup import Clues, PeripheralWords, peripheral_words

__all__ = ["Clues", "PeripheralWords", "SenseDictionary", "pack_senses", "peripheral_words"]
