"""Moderators' private notes about members, encrypted."""

from ingo_bot.domain.record import Note
from ingo_bot.store.table import Table


class Notes(Table):
    def add(self, user: str, moderator: str, text: str) -> None:
        sql = "insert into notes values (null, :community, :user, :moderator, :now, :text)"
        self.run(sql, user=user, moderator=moderator, text=self.cipher.seal(text.encode()))

    def about(self, user: str) -> list[Note]:
        """Newest first."""
        sql = "select time, moderator, text from notes where community = :community and user = :user order by id desc"
        return [Note(time, by, self.cipher.open(text).decode()) for time, by, text in self.run(sql, user=user)]

    def count(self, user: str) -> int:
        return int(self.value("select count(*) from notes where community = :community and user = :user", user=user))

    def forget_some(self, user: str) -> int:
        return self.delete_some("notes", "user = :user", user=user)

    def expire_some(self, before: float) -> int:
        return self.delete_some("notes", "time < :before", before=before)
