"""One community's view of the database."""

from sqlite_utils import Database

from ingo_bot.config import Config
from ingo_bot.store.audit import Audit
from ingo_bot.store.cases import Cases
from ingo_bot.store.keys import Key
from ingo_bot.store.messages import Messages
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
        self.audit = Audit(*view)
        self.cases = Cases(*view)
        self.messages = Messages(*view)
        self.outbox = Outbox(*view)
        self.runs = Runs(*view)
        self.suggestions = Suggestions(*view)
        self.terms = Terms(*view)

    def enrol(self) -> None:
        self.run("insert or ignore into communities (community) values (:community)")

    def set_account(self, account: str) -> None:
        self.enrol()
        self.run("update communities set account = :account where community = :community", account=account)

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

    def mark_removed(self) -> None:
        self.run("replace into communities (community, removed) values (:community, true)")

    def is_removed(self) -> bool:
        return bool(self.value("select removed from communities where community = :community"))

    def erase_some(self) -> int:
        return next((count for table in TABLES if (count := self.delete_some(table))), 0)
