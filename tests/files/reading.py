"""Reads a file in this process. Keywords are those of ReadOptions."""

from datetime import UTC, datetime

import pytest

from ingo_lexicon.errors import IngoError
from ingo_plugins.readers import ReadOptions, open_file

TIME = datetime(2024, 1, 31, 9, 30, tzinfo=UTC)


def records(path, labelled=False, **options):
    with open_file(path, ReadOptions(**options)) as file:
        return list(file.records(labelled=labelled))


def texts(path, **options):
    return [record.text for record in records(path, **options)]


def notes(path, **options):
    with open_file(path, ReadOptions(**options)) as file:
        list(file.records())
        return " ".join(file.notes())


def refusal(path, **options):
    with pytest.raises(IngoError) as error:
        records(path, **options)
    return str(error.value)
