"""Stage 7: what a rule tells better than a model: deceptive links, pasted keys and card numbers."""

from collections.abc import Sequence

from ingo_filter.models.links import deceptive_links
from ingo_filter.models.secrets import pasted_secrets
from ingo_filter.reading import Reading


def rules(batch: Sequence[Reading]) -> None:
    """Add a finding for each deceptive link and each secret. They are read as typed, since folding would undo them."""
    for reading in batch:
        if found := deceptive_links(reading.text) + pasted_secrets(reading.text):
            reading.findings = [*reading.findings, *found]
