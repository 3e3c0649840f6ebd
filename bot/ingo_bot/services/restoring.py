"""Bringing a backup's records up to date, so that a restore widens no consent and brings back nothing erased."""

import math

from ingo_bot.domain.config import Config
from ingo_bot.services.erasure import abandon_actions, erase_quotes, finish_forgetting, forget_some
from ingo_bot.store import snapshot
from ingo_bot.store.records import Records


def reconcile(restored: Records, current: Records | None) -> bool:
    """Apply what has happened since the backup, as far as `current` knows. Returns whether collection was ended."""
    abandon_actions(restored)
    erased_at = current.erased_at() if current else None
    if restored.is_being_erased() or (erased_at is not None and erased_at != restored.erased_at()):
        restored.begin_erasure()
        while restored.erase_some():
            pass
        return False
    before = config = restored.config()
    if current:
        for user, time in current.audit.forgotten() - restored.audit.forgotten():
            _forget(restored.at(time), user)
    if current and snapshot.continues(current, restored):
        config = _narrowed(config, current.config())
        snapshot.drop_what_is_gone(current, restored)
        erase_quotes(restored, restored.cases.get_all(snapshot.cases_unquoted_since(current, restored)))
    else:  # nobody knows what admins and members have asked for since
        config = config.model_copy(update={"collecting_since": None})
    restored.set_config(config)
    if ended := before.collecting_since is not None and config.collecting_since is None:
        while restored.messages.expire_some(math.inf):
            pass
        restored.outbox.notify("restored")
    restored.audit.add(None, "restore")
    return ended


def _forget(records: Records, user: str) -> None:
    for ids in records.messages.written_by(user):
        records.messages.erase(ids)
    while forget_some(records, user):
        pass
    finish_forgetting(records, user)
    records.runs.retire_forgotten()


def _narrowed(old: Config, new: Config) -> Config:
    """The backup's settings, with no collection, moderator or channel for text that has been withdrawn since."""
    return old.model_copy(
        update={
            "collecting_since": new.collecting_since if old.collecting_since is not None else None,
            "collecting_untrained": new.collecting_untrained,
            "exempt": old.exempt | new.exempt,
            "moderators": old.moderators & new.moderators,
            "alerts": new.alerts or old.alerts,
            "routes": new.routes,
            "joins_channels": old.joins_channels and new.joins_channels,
        }
    )
