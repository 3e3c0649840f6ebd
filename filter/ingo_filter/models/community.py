"""What has been learned from one community's messages."""

import gzip
import sys
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson

from ingo_filter.models.packed import Packed, PackedNames
from ingo_filter.models.polarity import PolarityTable
from ingo_lexicon.errors import IngoError
from ingo_lexicon.senses import SenseDictionary
from ingo_lexicon.senses.dictionary import Table

FORMAT = 1
FILE_NAME = "model.json.gz"


class BadModel(IngoError):
    pass


@dataclass(frozen=True)
class Model:
    """A community's additions to the packs' weights. It is stored as gzipped JSON."""

    harm: dict[str, dict[str, float]] = field(default_factory=dict)  # changes to the quick model, by `corrections_key`
    polarity: PolarityTable = field(default_factory=dict)
    senses: SenseDictionary = field(default_factory=SenseDictionary)

    def to_bytes(self) -> bytes:
        stored = {"format": FORMAT, "harm": self.harm, "polarity": self.polarity, "senses": self.senses.stored()}
        return gzip.compress(orjson.dumps(stored, default=dict), compresslevel=6, mtime=0)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        try:
            stored = orjson.loads(gzip.decompress(data))
            if stored["format"] != FORMAT:
                raise BadModel(f"the model has format {stored['format']}, and this ingo reads {FORMAT}: upgrade ingo")
            harm = {language: _weights(changes) for language, changes in stored["harm"].items()}
            polarity = {item: (float(pmi), sys.intern(kind)) for item, (pmi, kind) in stored["polarity"].items()}
            return cls(harm, Packed(polarity), _senses(stored["senses"]))
        except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError, AttributeError) as error:
            raise BadModel("the model is damaged, or is not an ingo model") from error

    def save(self, folder: Path | str) -> None:
        """Replace the model in a folder, in one step."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        draft = Path(folder, f"{FILE_NAME}.part")
        draft.write_bytes(self.to_bytes())
        draft.replace(Path(folder, FILE_NAME))

    @classmethod
    def load(cls, folder: Path | str) -> "Model":
        path = Path(folder, FILE_NAME)
        if not path.is_file():
            raise BadModel(f"{folder} holds no model: write one with `ingo learn FILE --out {folder}`")
        try:
            return cls.from_bytes(path.read_bytes())
        except BadModel as error:
            raise BadModel(f"{path}: {error}") from error


def _senses(stored: dict[str, Any]) -> SenseDictionary:
    tables: dict[str, Table] = {
        scope: {sys.intern(role): Packed(_weights(weights)) for role, weights in table.items()}
        for scope, table in stored["tables"].items()
    }
    return SenseDictionary(tables, PackedNames(stored["classes"]))


def _weights(stored: dict[str, Any]) -> dict[str, float]:
    """The weights as floats, so that a damaged one is refused at loading and not at some later message."""
    return {key: float(weight) for key, weight in stored.items()}
