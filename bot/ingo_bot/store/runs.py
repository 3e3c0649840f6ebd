"""Learning runs and their models. The newest run whose outcome is `accepted` has the model in service."""

import json
from typing import Literal, NamedTuple

from ingo_bot.store.table import Table

KEPT_MODELS = 3

Source = Literal["schedule", "command", "file"]
Outcome = Literal[
    "running", "accepted", "frozen", "worse", "floods", "too_little", "failed", "interrupted", "rolled_back", "retired"
]


class Run(NamedTuple):
    version: int
    source: Source
    started: float
    outcome: Outcome
    figures: dict[str, int]


class Runs(Table):
    def start(self, source: Source) -> int:
        return self.insert(
            "insert into runs (community, source, started, erasures, outcome) values (:community, :source, :now,"
            " coalesce((select erasures from communities where community = :community), 0), 'running')",
            source=source,
        )

    def finish(
        self, version: int, outcome: Outcome, figures: dict[str, int], model: bytes | None = None, oldest: float = 0
    ) -> None:
        """`oldest` is the time of the oldest text that the model learned from."""
        self.run(
            "update runs set outcome = :outcome, figures = :figures, model = :model, oldest = nullif(:oldest, 0)"
            " where community = :community and id = :version",
            version=version,
            outcome=outcome,
            oldest=oldest,
            figures=json.dumps(figures),
            model=model and self.cipher.seal(model),
        )
        accepted = "select id from runs where community = :community and outcome = 'accepted' order by id desc"
        self._retire(f"id not in ({accepted} limit {KEPT_MODELS})")

    def retire_forgotten(self, version: int | None = None) -> int:
        """Erase the models that learned from text that was forgotten before a run began or, given None, by now."""
        erasures = "runs where id = :version" if version else "communities where community = :community"
        return self._retire(f"source != 'file' and erasures < (select erasures from {erasures})", version=version)

    def overlaps_erasure(self, version: int) -> bool:
        """Whether a member has been forgotten since a run began."""
        now = "select erasures from communities where community = :community"
        return bool(self.value(f"select erasures < ({now}) from runs where id = :version", version=version))

    def retire_older_than(self, before: float) -> int:
        """Erase the models that learned from a community's text from before a time."""
        return self._retire("source != 'file' and coalesce(oldest, started) < :before", before=before)

    def roll_back(self, version: int) -> None:
        sql = "update runs set outcome = 'rolled_back', model = null where community = :community and id = :version"
        self.run(sql, version=version)

    def live(self) -> int | None:
        version: int | None = self.value(
            "select max(id) from runs where community = :community and outcome = 'accepted'"
        )
        return version

    def lasting(self) -> int | None:
        """The model that stays in service if the next one is held back."""
        version: int | None = self.value(
            "select max(id) from runs where community = :community and outcome = 'accepted' and (source = 'file'"
            " or erasures = (select erasures from communities where community = :community))"
        )
        return version

    def model(self, version: int | None) -> bytes | None:
        sealed = self.value("select model from runs where community = :community and id = :version", version=version)
        return self.cipher.open(sealed) if sealed else None

    def history(self, limit: int = -1) -> list[Run]:
        """Newest first."""
        return self._latest("true", limit)

    def last_own(self) -> Run | None:
        """The last run on the community's own messages."""
        return next(iter(self._latest("source != 'file'", 1)), None)

    def _latest(self, condition: str, limit: int) -> list[Run]:
        rows = self.run(
            f"select id, source, started, outcome, figures from runs where community = :community and {condition}"
            " order by id desc limit :limit",
            limit=limit,
        )
        return [
            Run(id, source, started, outcome, json.loads(figures)) for id, source, started, outcome, figures in rows
        ]

    def _retire(self, condition: str, **values: object) -> int:
        return self.run(
            "update runs set outcome = 'retired', model = null"
            f" where community = :community and outcome = 'accepted' and {condition}",
            **values,
        ).rowcount
