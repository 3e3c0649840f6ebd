"""Cases, and the false alarms that moderators have excused."""

from collections.abc import Sequence
from contextlib import suppress

from ingo_bot.domain.case import Case, Content
from ingo_bot.domain.excuses import Excuses
from ingo_bot.domain.handle import new_stamp
from ingo_bot.domain.record import TermRecord
from ingo_bot.store.keys import Damaged
from ingo_bot.store.table import Table

NEAR_COPIES_OF = 200  # the latest dismissed cases, which are held in memory
CHUNK = 50  # that an erasure rewrites in one transaction, so that new cases never wait long
_IDS = "id in (select value from json_each(:ids))"
_APPEALED = "json_extract(state, '$.appeal') = 'open'"


class Cases(Table):
    def save(self, case: Case) -> None:
        """Store a case, and give a new one its id and stamp."""
        if not case.id:
            case.stamp = new_stamp()
        case.id = self.insert(
            "replace into cases values (:id, :community, :message, :author, :created, :status, :severity,"
            " :strike, :batch, :state, :content)",
            **case.model_dump(include={"message", "author", "created", "status", "severity", "strike", "batch"}),
            id=case.id or None,
            state=case.model_dump_json(exclude={"id", "content"}),
            content=case.content and self.cipher.seal(case.content.model_dump_json().encode()),
        )

    def set_batch(self, ids: list[int]) -> None:
        self.run(
            "update cases set batch = :batch, state = json_set(state, '$.batch', :batch)"
            f" where +community = :community and {_IDS}",
            batch=ids[0],
            ids=str(ids),
        )

    def set_quoted_in(self, ids: Sequence[int], channel: str) -> None:
        sql = "update cases set state = json_set(state, '$.quoted_in', :channel) where +community = :community"
        self.run(f"{sql} and {_IDS}", channel=channel, ids=str(list(ids)))

    def all(self) -> list[Case]:
        return self._where("true order by id")

    def get_all(self, ids: Sequence[int]) -> list[Case]:
        return self._where(f"{_IDS} order by id", ids=str(list(ids)))

    def get(self, id: int) -> Case | None:
        return next(iter(self._where("id = :id", id=id)), None)

    def about(self, channel: str, message: str) -> list[Case]:
        """A message's cases, oldest first."""
        found = self._where("message = :id order by id", id=message)
        return [case for case in found if case.kind == "name" or case.channel == channel]

    def latest_of_flood(self, key: str, author: str | None = None, digest: str | None = None) -> Case | None:
        """The latest case of a flood or, given an account in it, that account's latest with this digest."""
        own = " and +author = :author and json_extract(state, '$.digest') = :digest" if author else ""
        found = self._where(f"message = :key{own} order by id desc limit 1", key=key, author=author, digest=digest)
        return next(iter(found), None)

    def in_batch(self, batch: int) -> list[Case]:
        return self._where("batch = :batch order by id", batch=batch)

    def quoting(self, author: str) -> list[Case]:
        return self._where(f"author = :author and content is not null limit {CHUNK}", author=author)

    def floods_of(self, author: str) -> list[Case]:
        """A member's floods that still have their text."""
        return self._where(
            "author = :by and content is not null and json_extract(state, '$.kind') = 'flood'", by=author
        )

    def of_member(self, author: str) -> list[Case]:
        """Newest first."""
        return self._where("author = :author order by id desc", author=author)

    def statuses_of(self, author: str) -> list[tuple[int, str, str]]:
        """The id, status and category of each of a member's cases."""
        sql = "select id, status, json_extract(state, '$.category') from cases indexed by cases_by_author"
        return self.run(f"{sql} where community = :community and author = :author", author=author).fetchall()

    def against(self, author: str) -> list[Case]:
        """The cases that count against a member, newest first."""
        return self._where("author = :author and strike is not null order by strike desc, id desc", author=author)

    def appealed(self) -> list[Case]:
        return self._where(f"{_APPEALED} order by id")

    def waiting(self, limit: int, offset: int) -> list[Case]:
        """Open cases that are not under appeal, gravest and then oldest first."""
        condition = f"status = 'open' and ({_APPEALED}) is not true"
        return self._where(f"{condition} order by severity desc, id limit :n offset :m", n=limit, m=offset)

    def decided(self, since: float, limit: int) -> list[Case]:
        return self._where(
            "status in ('confirmed', 'dismissed') and content is not null and created >= :since"
            " order by id desc limit :limit",
            since=since,
            limit=limit,
        )

    def older_than(self, before: float) -> list[Case]:
        return self._where(f"(status = 'open' or content is not null) and created < :t limit {CHUNK}", t=before)

    def naming_before(self, before: float) -> list[Case]:
        return self._where(f"author != '' and created < :t limit {CHUNK}", t=before)

    def strikes(self, author: str, since: float) -> int:
        sql = "select count(*) from cases where community = :community and author = :author and strike > :since"
        return int(self.value(sql, author=author, since=since))

    def timed_out_until(self, author: str) -> float:
        """When the last of a member's timeouts that still stand runs out."""
        sql = (
            "select max(json_extract(state, '$.actions.timeout.until')) from cases where community = :community"
            " and author = :author and json_extract(state, '$.actions.timeout.state') = 'done'"
        )
        return float(self.value(sql, author=author) or 0)

    def has_action(self, author: str, action: str, since: float = 0) -> bool:
        """Whether an action stands in any of a member's cases that were opened since a time."""
        sql = (
            "select true from cases where community = :community and author = :author and created >= :since"
            " and json_extract(state, :path) in ('pending', 'started', 'done')"
        )
        return bool(self.value(sql, author=author, since=since, path=f"$.actions.{action}.state"))

    def count(self, status: str) -> int:
        sql = "select count(*) from cases where community = :community and status = :status"
        return int(self.value(sql, status=status))

    def by_term(self) -> list[TermRecord]:
        """Noisy terms first, then the busiest."""
        rows = self.run(
            "select term.value, count(*), sum(status = 'confirmed'), sum(status = 'dismissed')"
            " from cases, json_each(state, '$.terms') as term where community = :community group by 1"
        )
        return sorted(map(TermRecord._make, rows), key=lambda record: (not record.noisy, -record.alerts))

    def of_term(self, term: str) -> TermRecord:
        sql = (
            "select :term, count(*), total(status = 'confirmed'), total(status = 'dismissed') from cases,"
            " json_each(state, '$.terms') as term where community = :community and term.value = :term"
        )
        term, *counts = self.run(sql, term=term).fetchone()
        return TermRecord(term, *map(int, counts))

    def excuses(self) -> Excuses:
        sql = "select coalesce(group_concat(fingerprint, ' '), '') from excuses where community = :community"
        latest = self._where(f"status = 'dismissed' and content is not null order by id desc limit {NEAR_COPIES_OF}")
        return Excuses(self.value(sql).split(), (case.content for case in latest if case.content and case.excuses))

    def update_excuses(self, case: Case) -> None:
        self.run("delete from excuses where community = :community and case_id = :id", id=case.id)
        for fingerprint in set(case.excuses) if case.status == "dismissed" else ():
            self.run("insert into excuses values (:community, :print, :id)", print=fingerprint, id=case.id)

    def _where(self, condition: str, **values: object) -> list[Case]:
        cases = []
        sql = f"select id, state, content from cases where community = :community and {condition}"
        for id, state, content in self.run(sql, **values).fetchall():
            case = Case.model_validate_json(state)
            case.id = id
            with suppress(Damaged):  # the case can still be decided, as if its quote had expired
                case.content = content and Content.model_validate_json(self.cipher.open(content))
            cases.append(case)
        return cases
