"""A pretrained multilingual encoder, XLM-R base, run on the CPU. docs/encoder.md explains it.

Importing this package loads ONNX Runtime, so import it only where the encoder is wanted.
"""

from ingo_filter.encoder.base import Base, load_base
from ingo_filter.encoder.classifier import Classifier, load_classifier
from ingo_filter.encoder.layers import set_threads

__all__ = ["Base", "Classifier", "load_base", "load_classifier", "set_threads"]
