"""The properties of tests/properties.py under Atheris, a coverage-guided fuzzer, for a minute a part.

An input that breaks one is printed, and kept as crash-... or timeout-... in the temporary folder.
"""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir

from bench.common import shuffled_texts

SECONDS = 60
LIMITS = ["-max_len=2000", "-timeout=10", "-rss_limit_mb=1500"]  # bytes, and seconds for one input
DISGUISES = "ｶﾞｽ カ゛ス ㍿ ﷺ ﬃ İ 𝐖 🅷 hеllо \u200b \u0301 ** || %E9%87%8E ーーー っ ○ 👍🏽 h3r0!n f*ck a.s.s <@1> :ok:"


def instrumented():
    import atheris

    with atheris.instrument_imports(include=["ingo_lexicon", "ingo_filter", "ingo_plugins"]):
        import properties
    return properties


def fuzz(attempt, seeds):
    import atheris

    with TemporaryDirectory() as folder:
        for number, seed in enumerate(seeds):
            Path(folder, str(number)).write_bytes(seed)
        options = [f"-max_total_time={SECONDS}", f"-artifact_prefix={gettempdir()}{os.sep}", "-print_final_stats=1"]
        atheris.Setup([sys.argv[0], folder, *options, *LIMITS, "-verbosity=0", "-print_funcs=0"], attempt)
        atheris.Fuzz()


def fuzz_text(data, attempt):
    from ingo_lexicon.packs import pack_terms

    terms = [term.text for term in pack_terms()]
    seeds = [*shuffled_texts(data, "en-forums")[:100], *shuffled_texts(data, "ja-board")[:100], DISGUISES]
    seeds += [" ".join(terms[start::200]) for start in range(200)]
    fuzz(lambda raw: attempt(raw.decode(errors="ignore")), map(str.encode, seeds))


def folding(data):
    properties = instrumented()

    def attempt(text):
        properties.every_character_has_a_source_in_order(text)
        properties.tokens_cover_all_but_white_space(text)

    fuzz_text(data, attempt)


def verdicts(data):
    properties = instrumented()

    def attempt(text):
        *earlier, last = text.split("\t")
        properties.the_verdict_is_sound_and_its_spans_lie_inside(last, earlier)
        properties.padding_cannot_hide_a_term(text, properties.PADDED_TERMS[len(text) % 3])

    fuzz_text(data, attempt)


def readers(data):
    """An input's first byte chooses the file's name."""
    properties = instrumented()
    from files.samples import SAMPLES

    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in SAMPLES]

        def attempt(raw):
            path = paths[sum(raw[:1]) % len(paths)]
            path.write_bytes(raw[1:])
            properties.a_file_gives_its_contents_or_a_refusal(path)

        fuzz(attempt, [bytes([number]) + sample for number, sample in enumerate(SAMPLES.values())])


PARTS = (folding, verdicts, readers)
