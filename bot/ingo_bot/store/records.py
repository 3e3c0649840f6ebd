"""One community's view of the database."""

from sqlite_utils import Database

from ingo_bot.domain.config import Config
from ingo_bot.store.audit import Audit
from ingo_bot.store.cases import Cases
from ingo_bot.store.keys import Key
from ingo_bot.store.messages import Messages
from ingo_bot.store.notes import Notes
from ingo_bot.store.outbox import Outbox
from ingo_bot.store.runs import Runs
from ingo_bot.store.schema import TABLES
from ingo_bot.store.suggestions import Suggestions
from ingo_bot.store.table import Table
from ingo_bot.store.terms import Terms


def community_key(master: Key, community: str) -> Key:
    return master.derive(f"community {community}")


class Records(Table):
    def __init__(self, db: Database, community: str, master: Key, now: float) -> None:
        view = db, community, community_key(master, community), now
        super().__init__(*view)
        self._master = master
        self.audit = Audit(*view)
        self.cases = Cases(*view)
        self.messages = Messages(*view)
        self.notes = Notes(*view)
        self.outbox = Outbox(*view)
        self.runs = Runs(*view)
        self.suggestions = Suggestions(*view)
        self.terms = Terms(*view)

    def at(self, time: float) -> "Records":
        """The same records, for a change that is dated another time."""
        return Records(self.db, self.community, self._master, time)

    def enrol(self) -> None:
        self.run("insert or ignore into communities (community) values (:community)")

    def join(self, account: str) -> None:
        """Note that the bot is in the community, as the platform's user `account`."""
        self.enrol()
        sql = "update communities set account = :account, left_at = null where community = :community"
        self.run(sql, account=account)

    def leave(self) -> bool:
        """Note that the bot has been removed. Returns whether that is news."""
        sql = "update communities set left_at = :now where community = :community and left_at is null and not removed"
        return bool(self.run(sql).rowcount)

    def left_at(self) -> float | None:
        time: float | None = self.value("select left_at from communities where community = :community")
        return time

    def config(self) -> Config:
        return Config.model_validate_json(
            self.value("select config from communities where community = :community") or "{}"
        )

    def set_config(self, config: Config) -> None:
        self.enrol()
        self.run(
            "update communities set config = :config where community = :community", config=config.model_dump_json()
        )

    def count_erasure(self) -> None:
        self.run("update communities set erasures = erasures + 1 where community = :community")

    def begin_erasure(self) -> None:
        """Mark the whole community for erasure. A fingerprint stays, so that no restore brings it back."""
        self.run("replace into communities (community, removed) values (:community, true)")
        self.run("replace into erased values (:print, :now)", print=self.key.fingerprint("erased"))

    def erased_at(self) -> float | None:
        """When the community was last erased, if ever."""
        time: float | None = self.value(
            "select time from erased where fingerprint = :f", f=self.key.fingerprint("erased")
        )
        return time

    def is_being_erased(self) -> bool:
        return bool(self.value("select removed from communities where community = :community"))

    def erase_some(self) -> int:
        return next((count for table in TABLES if (count := self.delete_some(table))), 0)
