"""The queue of suggestions, and what was decided about each."""

import json
from dataclasses import replace

from ingo_bot.domain.handle import new_stamp
from ingo_bot.domain.proposal import Proposal
from ingo_bot.store.messages import Messages
from ingo_bot.store.table import Table
from ingo_learning.results import Example
from ingo_lexicon.matching import term_key


class Suggestions(Table):
    def save(self, proposal: Proposal, *, fresh: bool = False) -> None:
        """Store a proposal, and give a new one its id. `fresh` evidence starts its time to expiry again."""
        if not proposal.id:
            proposal.stamp = new_stamp()
        examples = proposal.suggestion.examples
        if not proposal.from_file:
            proposal.suggestion = replace(proposal.suggestion, examples=tuple(replace(e, text="") for e in examples))
        proposal.id = self.insert(
            "replace into suggestions values (:id, :community, :key, :status, :score,"
            " iif(:fresh, :now, (select updated from suggestions where id = :id)), :ids, :quotes_file, :state)",
            id=proposal.id or None,
            key=self._key(proposal.suggestion.term),
            status=proposal.status,
            score=proposal.suggestion.score,
            fresh=fresh,
            ids=json.dumps([] if proposal.from_file else [example.id for example in examples]),
            quotes_file=proposal.from_file and bool(examples),
            state=self.cipher.seal(proposal.model_dump_json(exclude={"id"}).encode()),
        )

    def get(self, id: int) -> Proposal | None:
        return next(iter(self._where("id = :id", id=id)), None)

    def find(self, term: str) -> Proposal | None:
        return next(iter(self._where("key = :key", key=self._key(term))), None)

    def all(self) -> list[Proposal]:
        return self._where("true order by score desc")

    def undecided(self) -> list[Proposal]:
        return self._where("status in ('pending', 'watched') order by status, score desc")

    def examples(self, proposal: Proposal) -> dict[Example, str | None]:
        """Those of its examples that still exist, with their text, and the channel of each that is not from a file."""
        if proposal.from_file:
            return dict.fromkeys(proposal.suggestion.examples)
        messages = Messages(self.db, self.community, self.key, self.now)
        return {replace(e, text=m.text): m.channel for e in proposal.suggestion.examples if (m := messages.get(e.id))}

    def prune_examples(self, files_before: float) -> list[int]:
        """Drop the examples whose messages are gone, and old ones from files. Returns the proposals that had any."""
        gone = "select 1 from json_each(example_ids) where not exists (select 1 from messages m where m.id = value)"
        proposals = self._where(f"(quotes_file and updated < :before or exists ({gone}))", before=files_before)
        for proposal in proposals:
            left = () if proposal.from_file else tuple(self.examples(proposal))
            proposal.suggestion = replace(proposal.suggestion, examples=left)
            self.save(proposal)
        return [proposal.id for proposal in proposals]

    def _key(self, term: str) -> str:
        return self.key.fingerprint("term", term_key(term))

    def _where(self, condition: str, **values: object) -> list[Proposal]:
        rows = self.run(f"select id, state from suggestions where community = :community and {condition}", **values)
        return [
            Proposal.model_validate_json(self.cipher.open(state)).model_copy(update={"id": id}) for id, state in rows
        ]
