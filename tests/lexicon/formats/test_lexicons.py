import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from files.exports import workbook
from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.errors import IngoError
from ingo_lexicon.formats import FORMATS, BadFile, format_lexicon, import_lexicon, parse_lexicon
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
        ("a\tb\tc\nd\te\tf\n", "a.txt", "line 1: a table needs a header"),
        ("word,list\na,allow\nb,later\nc,maybe\n", "a.csv", "line 3: 'later' is not a mode"),
        ("weed;always\npot;alway\n", "a.txt", "line 2: 'alway' is not a mode"),
        ("weed\nwell, well\n", "a.txt", "line 2: is this one term or several?"),
        ('{"keyword_filter": ["a", "b"]}', "a.json", "this is JSON"),
        ("PK\x03\x04", "a.xlsx", "cannot be read as a workbook"),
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


def summary(data, name):
    """Each term, followed by those of its category, mode and severity that are not the default."""
    terms = parse_lexicon(data.encode() if isinstance(data, str) else data, name)
    fields = (
        [term.text, *(str(v) for v, usual in zip(term[1:4], Term("")[1:4], strict=True) if v != usual)]
        for term in terms
    )
    return ", ".join("/".join(each) for each in fields)


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Headings are not terms.
        ("word\nweed\npot\n", "weed, pot"),
        ("NGワード\n大麻\n", "大麻"),
        ("Banned words\nweed\nAllowed words\nsea weed\n", "weed, sea weed/allow"),
        ("Our list\n\nKeyword\nweed\n", "weed"),
        ("word,type\nweed,drugs\nfoo,spam\n", "weed/drugs, foo/spam"),
        ("word,added by\nweed,ann\n", "weed"),
        ("No.\t禁止語\t種類\t危険度\t備考\n1\t大麻\t薬物\t高\t草\n", "大麻/薬物/high"),
        ("Naughty,Reason\nweed,drugs\npot,drugs\n", "weed/drugs, pot/drugs"),
        ("drugs,insult\nweed,idiot\npot,\n", "weed/drugs, idiot/insult, pot/drugs"),
        ("[drugs]\nweed\n# a comment\npot\n\nOther things:\nfoo\n", "weed/drugs, pot/drugs, foo"),
        ("■薬物\n・大麻\n【許可】\n・大麻比古\n", "大麻/薬物, 大麻比古/allow"),
        ("1. weed\n2. free nitro\n- pot\n", "weed, free nitro, pot"),
        # And terms are not headings.
        ("weed\npot\nword\nhash\n", "weed, pot, word, hash"),
        ("block\nok\n【拡散希望】\n:leaf:\nkill list\n", "block, ok, 【拡散希望】, :leaf:, kill list"),
        ("spam, scam, foo, ok\n", "spam, scam, foo, ok"),
        # What is allowed does not flag.
        ("list,word\nblock,weed\nallow,sea weed\n", "weed, sea weed/allow"),
        ("word,type\nweed,drugs\nsea weed,whitelist\n", "weed/drugs, sea weed/allow"),
        ("単語,処理\n大麻,禁止\n大麻比古,許可\n", "大麻, 大麻比古/allow"),
        ("word,allowed\nweed,no\nsea weed,yes\n", "weed, sea weed/allow"),
        ("word,blocked\nweed,TRUE\nsea weed,FALSE\n", "weed, sea weed/allow"),
        ("word,action\nweed,timeout\nsea weed,ignore\n", "weed, sea weed/allow"),
        ("word,group\nfoo,white\n", "foo/white"),
        ("List of banned words\nweed  # seen in May\nWhite list\nsea weed\n", "weed, sea weed/allow"),
        ("word,reviewed\nweed,ok\n", "weed"),
        ("block,allow\nweed,sea weed\npot,\n", "weed, sea weed/allow, pot"),
        ("NGワード,許可ワード,メモ\n大麻,大麻比古,神社\n", "大麻, 大麻比古/allow"),
        ("block,weed\nallow,sea weed\n", "weed, sea weed/allow"),
        ("weed\nsea weed,allow\n", "weed, sea weed/allow"),
        ("block: weed, pot\nallow: sea weed\n", "weed, pot, sea weed/allow"),
        ("weed\n# whitelist\nsea weed\n# more\npot\n", "weed, sea weed/allow, pot"),
        # Separators.
        ("大麻、裏垢，闇バイト、\nパパ活\n", "大麻, 裏垢, 闇バイト, パパ活"),
        ("大麻、裏垢\n闇バイト、パパ活\n", "大麻, 裏垢, 闇バイト, パパ活"),
        ('"はい、論破"\n大麻\n', "はい、論破, 大麻"),
        ("weed; pot; hash\n", "weed, pot, hash"),
        ("weed\tpot\thash\n", "weed, pot, hash"),
        ("weed;drugs\nidiot;insult\n", "weed/drugs, idiot/insult"),
        ("sep=;\nweed;drugs\n;\nidiot;insult\n", "weed/drugs, idiot/insult"),
        ("```\nweed\npot\n```\n", "weed, pot"),
        ("weed|drugs\nidiot|insult\n", "weed/drugs, idiot/insult"),
        ("weed\tdrugs\tcontext\n", "weed/drugs/context"),
        ("foo,ours,always\nbar,theirs,allow\n", "foo/ours, bar/theirs/allow"),
        ("weed\npot\tdrugs\n/a;b/\n", "weed, pot/drugs, /a;b/"),
        ("broccoli\tcannabis\nsnow\tcocaine\n", "broccoli, snow"),
        ("pattern,type\nfr[e3]+,regex\n", "/fr[e3]+//regex"),
    ],
)
def test_a_lexicon_as_people_write_it(name, text, expected):
    assert summary(text, name) == expected


def test_a_workbook():
    table = [["Our words"], [], ["", "単語", "モード"], ["", 420, "context"]]
    book = workbook(Readme=[["Ask first"]], Terms=table, allow=[["sea weed"], ["well, well"]])
    assert summary(book, "a.xlsx") == "420/context, sea weed/allow, well, well/allow"
    assert summary(workbook(Sheet1=[["weed", "drugs"], ["pot", ""]]), "a.xlsx") == "weed/drugs, pot"
    assert summary(workbook(Sheet1=[["NGワード"], ["大麻、裏垢"]]), "a.xlsx") == "大麻, 裏垢"


def test_a_stray_cell_is_refused_before_its_sheet_fills_the_memory():
    with pytest.raises(BadFile, match="spans over 5,000,000 cells"):
        parse_lexicon(workbook(Sheet=[["word"], *[[]] * 9_999, [None] * 999 + ["stray"]]), "a.xlsx")


def test_an_import_says_how_it_read_the_file():
    text = "禁止語の一覧です\n\nlist,word,担当\nblock,大麻,あん\nblock,大麻,あん\nallow,大麻比古神社,あん\n"
    notes = import_lexicon(text.encode("cp932"), "a.csv").notes
    assert list(map(str, notes)) == [
        "Read 2 terms (1 always, 1 allow).",
        "The file is Shift_JIS text.",
        "Skipped 1 row above the header.",
        "The header is on line 3: list = mode, word = term.",
        "Ignored columns: 担当.",
        "Skipped 1 repeated term.",
    ]
    assert notes[0].translate("ja").startswith("2 語を読み取りました")


def is_valid(term):
    try:
        check_term(term)
    except IngoError:
        return False
    return True


awkward = st.text("ab野菜*/,;|\t\n\"'#=+-@%:{[] .、・1", max_size=8).map(str.strip)
words = awkward.filter(lambda text: "\n" not in text) | st.sampled_from(
    ["term", "word", "always", "# mode: allow", "allow: a", "NGワード", "allow list", "spam", "high"]
)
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
