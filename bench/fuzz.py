"""The properties of tests/properties.py under Atheris, a coverage-guided fuzzer, for a minute a part.

An input that breaks one is kept as crash-... or timeout-... in the system's temporary folder.
"""

import os
import re
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from bench.common import run, shuffled_texts
from files.samples import SAMPLES

SECONDS = 60
LIMITS = ["-max_len=2000", "-timeout=10", "-rss_limit_mb=1500"]  # the time-out is for one input
DISGUISES = "ｶﾞｽ カ゛ス ㍿ ﷺ ﬃ İ 𝐖 🅷 hеllо \u200b \u0301 ** || %E9%87%8E ーーー っ ○ 👍🏽 h3r0!n f*ck a.s.s <@1> :ok:"


def try_folding(properties, raw):
    text = raw.decode(errors="ignore")
    properties.every_character_has_a_source_in_order(text)
    properties.tokens_cover_all_but_white_space(text)


def try_verdicts(properties, raw):
    text = raw.decode(errors="ignore")
    *earlier, last = text.split("\t")
    properties.the_verdict_is_sound_and_its_spans_lie_inside(last, earlier)
    properties.padding_cannot_hide_a_term(text, properties.PADDED_TERMS[len(text) % len(properties.PADDED_TERMS)])


def try_readers(properties, raw):
    """The first byte chooses the file's name."""
    with TemporaryDirectory() as folder:
        path = Path(folder, list(SAMPLES)[sum(raw[:1]) % len(SAMPLES)])
        path.write_bytes(raw[1:])
        properties.a_file_gives_its_contents_or_a_refusal(path)


def fuzz(attempt, seeds):
    """In another process, since the fuzzer ends the one that it runs in."""
    with TemporaryDirectory() as folder:
        for number, seed in enumerate(seeds):
            Path(folder, str(number)).write_bytes(seed)
        options = [f"-max_total_time={SECONDS}", f"-artifact_prefix={gettempdir()}{os.sep}", *LIMITS]
        log = run([sys.executable, "-m", __name__, attempt.__name__, folder, *options])
    inputs, edges = map(int, re.search(r"#(\d+)\s+DONE\s+cov: (\d+)", log).groups())
    print(f"No fault in {inputs:,} inputs, which reached {edges:,} branches")


def text_seeds(data):
    from ingo_lexicon.packs import pack_terms

    terms = [term.text for term in pack_terms()]
    seeds = [*shuffled_texts(data, "en-forums")[:100], *shuffled_texts(data, "ja-board")[:100], DISGUISES]
    return map(str.encode, seeds + [" ".join(terms[start::200]) for start in range(200)])


def folding(data):
    fuzz(try_folding, text_seeds(data))


def verdicts(data):
    fuzz(try_verdicts, text_seeds(data))


def readers(data):
    fuzz(try_readers, [bytes([number]) + sample for number, sample in enumerate(SAMPLES.values())])


PARTS = (folding, verdicts, readers)

if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["ingo_lexicon", "ingo_filter", "ingo_plugins"]):
        import properties
    attempt = globals()[sys.argv.pop(1)]
    atheris.Setup(sys.argv, partial(attempt, properties))
    atheris.Fuzz()
