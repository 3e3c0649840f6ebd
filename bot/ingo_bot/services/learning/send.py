"""Send what was learned from a file into a community's queue."""

from collections.abc import Sequence
from typing import NamedTuple

from ingo_bot.clock import Clock, system_clock
from ingo_bot.services.learning.conclusion import conclude
from ingo_bot.services.learning.job import review
from ingo_bot.services.learning.training_data import gather
from ingo_bot.settings import Settings
from ingo_bot.store.database import open_records, transaction
from ingo_bot.store.outbox import ACTIONS
from ingo_bot.store.runs import Outcome
from ingo_learning.results import Learned
from ingo_lexicon.message import Message


class Sent(NamedTuple):
    community: str
    suggestions: int  # new in the queue
    version: int
    outcome: Outcome  # accepted or frozen, or why the gate kept the old model: worse or floods


def send_learned(
    settings: Settings,
    community: str,
    learned: Learned,
    messages: Sequence[Message] = (),
    clock: Clock = system_clock,
    *,
    frozen: bool = False,
) -> Sent:
    """Safe while the bot runs, which picks it up within a second or at its next start.

    The model passes the same gate as any other. The file's `messages` stand in for ordinary chat where the community
    has no history that may be trained on. What `frozen` discovery found comes with no model.
    """
    with open_records(settings, community, clock) as records:
        data, archive = gather(records, settings)
        history = archive.messages()
        chat = history if history and not data.frozen else messages  # the gate chooses a model, which is fitting
        result = review(data, learned, history, None if frozen else chat)
        for proposal in result.proposals:
            proposal.from_file = True
        with transaction(records.db):
            version = records.runs.start("file")
            records.outbox.add(ACTIONS, "reload", version)
            return Sent(records.community, conclude(records, version, "file", result), version, result.outcome)
