import pytest

from plugins.http.serving import Server

LEXICON = """term,category,mode,severity
zinsult,insult,always,low
zthreat,threat,always,low
zhate,hate,always,low
zdrug,drugs,always,low
zurge,self-harm,always,low
zhelp,welfare,always,low
zown,custom,always,low
"""


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The real command, with a key, the packs, and an invented term for each category."""
    lexicon = tmp_path_factory.mktemp("http") / "ours.csv"
    lexicon.write_text(LEXICON)
    with Server("--no-encoder", "--lexicon", lexicon, key="sesame") as running:
        yield running
