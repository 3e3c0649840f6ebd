"""The tables. A released migration is never changed or renamed: add another."""

from sqlite_utils import Database, Migrations

migrations = Migrations("ingo")

# The tables that have a `community` column. `communities` goes last, so that an interrupted erasure is found again.
TABLES = (
    *(
        "outbox",
        "messages",
        "message_cache",
        "cases",
        "notes",
        "excuses",
        "cards",
        "suggestions",
        "runs",
        "terms",
        "audit",
    ),
    "communities",
)

_FIRST = """
create table meta (name text primary key, value text not null);
create table communities (
    community text primary key, account text not null default '', config text not null default '{}',
    erasures integer not null default 0, removed integer not null default 0);
create table messages (
    id integer primary key autoincrement, community text not null, channel text not null,
    message text not null, user text not null, time real not null, text blob not null);
create unique index messages_by_id on messages (community, channel, message);
create index messages_by_time on messages (community, time, id, user);
create table cases (
    id integer primary key autoincrement, community text not null, message text not null,
    author text not null, created real not null, status text not null, severity integer not null,
    strike real, batch integer, state text not null, content blob);
create index cases_by_message on cases (community, message);
create index cases_by_author on cases (community, author, strike);
create index cases_by_status on cases (community, status, severity desc);
create index cases_by_batch on cases (community, batch) where batch is not null;
create index cases_appealed on cases (community) where json_extract(state, '$.appeal') = 'open';
create index cases_to_expire on cases (community, created) where status = 'open' or content is not null;
create index cases_to_anonymise on cases (community, created) where author != '';
create table excuses (
    community text not null, fingerprint text not null, case_id integer not null,
    primary key (community, case_id, fingerprint));
create table terms (
    community text not null, key text not null, text text not null, category text not null,
    mode text not null, severity integer not null, gloss text not null, primary key (community, key));
create table audit (
    id integer primary key autoincrement, community text not null, time real not null, user text,
    event text not null, detail text not null, changes text);
create index audit_by_community on audit (community);
create table suggestions (
    id integer primary key autoincrement, community text not null, key text not null, status text not null,
    score real not null, updated real not null, example_ids text not null, quotes_file integer not null,
    state blob not null, unique (community, key));
create table runs (
    id integer primary key autoincrement, community text not null, source text not null,
    started real not null, erasures integer not null, outcome text not null,
    figures text not null default '{}', model blob);
create index runs_by_community on runs (community);
create table outbox (
    id integer primary key autoincrement, community text not null, lane text not null, kind text not null,
    subject text not null, attempts integer not null default 0, due real not null default 0,
    unique (community, kind, subject));
create index outbox_by_lane on outbox (community, lane);
create table cards (
    community text not null, kind text not null, subject text not null, channel text not null,
    key text not null, sent real not null, message text, primary key (community, kind, subject))
"""

_SECOND = """
alter table audit add column stamp text not null default '';
alter table communities add column left_at real;
alter table runs add column oldest real;
create table message_cache (id integer primary key, community text not null, entry blob not null);
create table notes (
    id integer primary key autoincrement, community text not null, user text not null, moderator text not null,
    time real not null, text blob not null);
create index notes_by_user on notes (community, user);
create table erased (fingerprint text primary key, time real not null)
"""


@migrations()
def create_tables(db: Database) -> None:
    _execute(db, _FIRST)


@migrations()
def add_notes_and_expiry(db: Database) -> None:
    _execute(db, _SECOND)
    db.execute(
        "create trigger drop_cached after delete on messages begin delete from message_cache where id = old.id; end"
    )


def _execute(db: Database, script: str) -> None:
    """One statement at a time, since `executescript` would end the migration's transaction."""
    for statement in script.split(";"):
        db.execute(statement)
