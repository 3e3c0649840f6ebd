"""Read a lexicon's table: its columns are known by their headings or, failing that, by their cells."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from ingo_lexicon.catalogue import Phrase
from ingo_lexicon.errors import say
from ingo_lexicon.formats.sheets import Row, unescape_formula
from ingo_lexicon.formats.table import Fields, Table, count_filled, heading_key, match_columns, normalise
from ingo_lexicon.formats.vocabulary import (
    BOOLEANS,
    HEADINGS,
    MODES,
    OTHER_HEADINGS,
    SEVERITIES,
    Settings,
    is_category,
    list_settings,
)
from ingo_lexicon.terms import Mode

Entry = tuple[int, Settings]  # a line number, and `term` with any other fields

# Both set by hand.
SAMPLE_ROWS = 1000  # whose cells tell what a column holds
MOST_COLUMNS = 100  # a wider row is a line of terms


def match_header(headings: Sequence[str]) -> Fields:
    """The fields that a row names, `term` first, or none if it names no column of terms."""
    fields = match_columns(headings, HEADINGS)
    lists = _term_columns(headings, fields)
    if not lists or count_filled(headings) > MOST_COLUMNS:
        return {}
    others = {heading_key(heading): i for i, heading in enumerate(headings) if heading_key(heading) in OTHER_HEADINGS}
    first, *more = lists
    return {"term": first} | fields | others | {f"list {index}": index for index in more}


def read_table(table: Table, notes: list[Phrase]) -> Iterator[Entry]:
    """The entries of a table with a header. How its columns were read is added to `notes`."""
    rows, headings = table.rows(), table.headings
    sample = list(islice(rows, SAMPLE_ROWS))
    columns = _columns(sample)
    fields = match_columns(headings, HEADINGS)
    lists = _term_columns(headings, fields)
    fields.pop("term", None)
    switches = {}  # columns such as `allowed`, with yes or no in each row
    for index in sorted(set(range(len(headings))) - {*fields.values(), table.fields["term"]}):
        if set(columns[index]) <= BOOLEANS.keys() and heading_key(headings[index]) in MODES:
            switches[index] = MODES[heading_key(headings[index])]
            lists.pop(index, None)
        elif heading_key(headings[index]) in OTHER_HEADINGS and "allow" in columns[index]:
            fields.setdefault(
                "mode", index
            )  # so that its other values are refused rather than its allowed rows flagged
        elif index not in lists and (field := _guess_field(columns[index])) in ("mode", "severity"):
            fields.setdefault(field, index)
    roles = {index: " ".join([*settings.values(), "term"]) for index, settings in lists.items()}
    roles |= {index: field for field, index in fields.items()} | dict.fromkeys(switches, "mode")
    notes.append(say("import.columns", line=table.line, columns=_describe(roles, headings)))
    if ignored := [heading.strip() for index, heading in enumerate(headings) if heading.strip() and index not in roles]:
        notes.append(say("import.ignored_columns", columns=", ".join(ignored)[:200]))
    for part in (sample, rows):
        for line, cells in part:
            entry = {field: unescape_formula(cells[index]) for field, index in fields.items() if cells[index].strip()}
            for index, mode in switches.items():
                if (on := BOOLEANS.get(normalise(cells[index]))) or (on is False and mode is Mode.ALWAYS):
                    entry.setdefault("mode", mode if on else Mode.ALLOW)
            for index, settings in lists.items():
                if cells[index].strip() or len(lists) == 1:
                    yield line, settings | entry | {"term": unescape_formula(cells[index])}


def guess_fields(rows: Sequence[Row]) -> Fields:
    """The fields of rows with no header. There are none unless some column holds no terms, and at most two do."""
    columns = _columns(rows[:SAMPLE_ROWS])
    kinds = {index: _guess_field(column) for index, column in sorted(columns.items())}
    if len(rows) > 1 and kinds and None not in kinds.values():
        kinds[min(kinds)] = None  # a term may itself be `spam`
    free = [index for index, kind in kinds.items() if kind is None]
    fields = {kind: index for index, kind in reversed(kinds.items()) if kind}
    if not (fields and free) or len(free) > 1 + (len(rows) > 1 or "mode" in fields) + ("mode" in fields):
        return {}
    if len(free) > 1 and "category" not in fields and free[1] < fields.get("mode", 0):
        fields["category"] = free.pop(1)  # the documented order is term, category, mode
    fields.pop("number", None)
    return dict(zip(("term", "gloss"), free, strict=False)) | fields


def read_rows(rows: Sequence[Row], fields: Fields, notes: list[Phrase]) -> Iterator[Entry]:
    """The entries of rows whose `fields` were guessed. The guess is added to `notes`."""
    roles = {index: field for field, index in fields.items()}
    notes.append(say("import.guessed_columns", columns=_describe(roles, [str(n + 1) for n in range(max(roles) + 1)])))
    for line, cells in rows:
        found = {field: unescape_formula(cells[index]) for field, index in fields.items() if index < len(cells)}
        yield line, {"term": ""} | {field: cell for field, cell in found.items() if cell.strip()}


def has_known_heading(cells: Sequence[str]) -> bool:
    """Whether a row has a heading such as `category`, though its column of terms has a name that we do not know."""
    return bool(match_columns(cells, HEADINGS).keys() - {"term"} or OTHER_HEADINGS & set(map(heading_key, cells)))


def _term_columns(headings: Sequence[str], fields: Fields) -> dict[int, Settings]:
    """The columns that hold terms, each with what its heading says of them. Lists may stand side by side."""
    named = {index: list_settings(heading) for index, heading in enumerate(headings) if index not in fields.values()}
    # `block,free nitro` is a row of data, but `block,allow` is a header.
    known = len(fields) + sum(settings is not None for settings in named.values())
    bare = known == count_filled(headings) > 1
    lists: dict[int, Settings] = {fields["term"]: {}} if "term" in fields else {}
    for index, settings in named.items():
        is_list = settings is not None and (bare or list_settings(headings[index], bare=False) is not None)
        if is_list and heading_key(headings[index]) not in HEADINGS["term"]:  # `text` beside `term` holds examples
            lists[index] = settings or {}
    return lists


def _columns(rows: Sequence[Row]) -> dict[int, list[str]]:
    """The normalised cells of each column that are not empty."""
    columns = defaultdict(list)
    for _, cells in rows:
        for index, cell in enumerate(cells[:MOST_COLUMNS]):
            if cell.strip():
                columns[index].append(normalise(cell))
    return columns


def _guess_field(cells: list[str]) -> str | None:
    """What a column holds: `mode`, `severity`, `category`, `number`, or None for free text."""
    keys = [heading_key(cell) for cell in cells]
    modes, categories = sum(key in MODES for key in keys), sum(map(is_category, keys))
    if not keys or all(key.isdecimal() for key in keys):
        return "number"
    if all(key in SEVERITIES for key in keys):
        return "severity"
    if 2 * modes >= len(keys) and not categories and set(keys) != {"ok"}:  # "ok" alone may mean "reviewed"
        return "mode"
    return "category" if 2 * (modes + categories) > len(keys) or 3 * len(set(cells)) <= 2 * len(cells) else None


def _describe(roles: dict[int, str], headings: Sequence[str]) -> str:
    return ", ".join(f"{headings[index].strip()[:40]} = {role}" for index, role in sorted(roles.items()))
