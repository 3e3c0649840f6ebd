import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats import FORMATS, BadFile, format_lexicon, parse_lexicon
from ingo_lexicon.matching import check_term
from ingo_lexicon.packs import pack_terms
from ingo_lexicon.terms import Mode, Severity, Term

CLEAN = "term,category,mode\n野菜,drugs,context\n髙いシャブ,drugs,always\nsea weed,drugs,allow\n"
TERMS = [Term("野菜", "drugs", Mode.CONTEXT), Term("髙いシャブ", "drugs"), Term("sea weed", "drugs", Mode.ALLOW)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp932", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",,\n,,,,\n\n"),
        "Words,,\nas of May,,\n\n" + CLEAN,
        CLEAN.replace("term,category,mode", " Term ,CATEGORY,Mode").replace("always", "Ａlways"),
        CLEAN.replace("term,category,mode", "単語,カテゴリ,モード"),
        CLEAN + CLEAN,
    ],
)
def test_a_sheet_as_people_save_it(text, encoding):
    assert parse_lexicon(text.encode(encoding), "ours.csv") == TERMS


@pytest.mark.parametrize(
    ("text", "name", "texts"),
    [
        ("weed\n\n# a comment\n#手押し\nsea weed \n", "a.txt", ["weed", "#手押し", "sea weed"]),
        ("cat*, *dog, *fish*,\nbird, /a{1}b/\n", "a.txt", ["cat*", "*dog", "*fish*", "bird", "/a{1}b/"]),
        ('/a{1,3}b/\n"well, well"\nword\n', "a.txt", ["/a{1,3}b/", "well, well", "word"]),
        ("a, word, b, meaning, c\n", "a.txt", ["a", "word", "b", "meaning", "c"]),
        ("weed\npot\n", "a.csv", ["weed", "pot"]),
        ("term\nweed\n", "a.csv", ["weed"]),
        ("", "a.csv", []),
    ],
)
def test_lists(text, name, texts):
    assert parse_lexicon(text.encode(), name) == [Term(text) for text in texts]


@pytest.mark.parametrize(
    ("text", "name", "error"),
    [
        (CLEAN + "x,drugs,alway\n", "a.csv", "line 5: 'alway' is not a mode"),
        (CLEAN + ",drugs,always\n", "a.csv", "line 5: the term is empty"),
        (CLEAN + "/(/,drugs,always\n", "a.csv", "line 5: the pattern /(/ is not valid"),
        (CLEAN + "a,b,drugs,always\n", "a.csv", "line 5: the header has 3 cells, and this row 4"),
        (CLEAN + '"open,drugs,always\nx,drugs,always\n', "a.csv", "line 5: a quote is not closed"),
        (CLEAN + "野菜,drugs,always\n", "a.csv", "line 5: '野菜' is always here, but context on line 2"),
        ("term,severity\nweed,9\n", "a.csv", "line 2: '9' is not a severity"),
        ("weed,drugs\n", "a.csv", "line 1: a table needs a header"),
        ("weed\tdrugs\tcontext\n", "a.txt", "line 1: a table needs a header"),
        ("weed\nwell, well\n", "a.txt", "line 2: is this one term or several?"),
        ('{"keyword_filter": ["a", "b"]}', "a.json", "this is JSON"),
        ("PK\x03\x04", "a.xlsx", "save it as CSV"),
    ],
)
def test_a_broken_file_gives_nothing_and_says_why(text, name, error):
    with pytest.raises(BadFile) as refusal:
        parse_lexicon(text.encode(), name)
    assert str(refusal.value).startswith(name)
    assert error in str(refusal.value)


@pytest.mark.parametrize("layout", ["{}\r\n", "term,category,mode\r\n{},drugs,always\r\n"])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp932", "野菜 覚醒剤 リキッド・ハーブ 大麻 アイス"),
        ("cp1252", "café “weed” wait…"),
        ("utf-8", "piña größe £20 éléphant"),
        ("utf-16", "野菜 氷 don’t weed"),
    ],
)
def test_a_tiny_file_keeps_its_encoding(layout, encoding, words):
    for word in words.split():
        assert [term.text for term in parse_lexicon(layout.format(word).encode(encoding), "a.csv")] == [word]


def is_valid(term):
    try:
        check_term(term)
    except IngoError:
        return False
    return True


awkward = st.text("ab野菜*/,;|\t\n\"'#=+-@%:{[ .", max_size=8).map(str.strip)
words = awkward.filter(lambda text: "\n" not in text) | st.sampled_from(["term", "word", "always", "# mode: allow"])
categories = st.sampled_from([*CATEGORIES, "custom", "=a;b"])
detailed = st.builds(Term, words, categories, st.sampled_from(Mode), st.sampled_from(Severity), awkward)
terms = words.map(Term) | detailed
lexicons = st.lists(terms.filter(is_valid), max_size=6, unique_by=lambda term: term.text)


@given(lexicons, st.sampled_from(sorted(FORMATS)))
def test_every_format_survives_the_round_trip(terms, format):
    assert sorted(parse_lexicon(format_lexicon(terms, format), f"ours{FORMATS[format]}")) == sorted(terms)


@pytest.mark.parametrize("format", FORMATS)
def test_the_packs_survive_the_round_trip(format):
    terms = {(term.text, term.mode is Mode.SEED): term for term in pack_terms()}.values()
    assert set(parse_lexicon(format_lexicon(terms, format), f"packs{FORMATS[format]}")) == set(terms)


@given(lexicons)
def test_no_exported_cell_is_a_formula(terms):
    rows = csv.reader(io.StringIO(format_lexicon(terms).decode("utf-8-sig"), newline=""))
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(("=", "+", "-", "@"))]


def test_automod_export_can_be_pasted():
    terms = [Term("cat*"), Term("catalog", mode=Mode.ALLOW), Term("*dog*")]
    assert format_lexicon(terms, "automod") == b"cat*, *dog*\n\n# mode: allow\ncatalog\n"
