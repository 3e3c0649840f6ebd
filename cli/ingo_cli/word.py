"""ingo word"""

import sys
from itertools import zip_longest
from pathlib import Path
from typing import Annotated

import orjson
import typer
from rich.table import Table
from rich.text import Text

from ingo_cli.common import AsJson, Config, Lexicon, NoPacks, out, printable, progress_bars
from ingo_cli.inputs import FILE_HELP, Cluster, load_lexicon, open_messages, with_read_options
from ingo_filter import Filter
from ingo_learning.results import WordProfile
from ingo_learning.workers import open_executor
from ingo_plugins.readers import ReadOptions


@with_read_options
def word(
    words: Annotated[list[str], typer.Argument(metavar="WORD...", help="Words or phrases.")],
    file: Annotated[Path, typer.Option("--in", "--file", metavar="FILE", help=FILE_HELP, allow_dash=True)],
    lexicon: Lexicon = None,
    no_packs: NoPacks = False,
    as_json: AsJson = False,
    cluster: Cluster = None,
    config: Config = None,
    *,
    reading: ReadOptions,
) -> None:
    """Show how words are used in a file of messages, the most standard first.

    Example: ingo word 大麻 野菜 --in slack-export.zip
    """
    from ingo_bot.settings import load_settings
    from ingo_learning.profile import profile_words

    settings, terms = load_settings(config), Filter(load_lexicon(lexicon), packs=not no_packs).terms
    workers = open_executor(cluster or settings.cluster)
    with open_messages(file, reading) as opened, workers as executor, progress_bars() as progress:
        profiles = profile_words(opened.messages(), words, terms, executor, progress)
    if as_json:
        sys.stdout.buffer.writelines(orjson.dumps(p, option=orjson.OPT_APPEND_NEWLINE) for p in profiles)
        return
    out.print(_summary(profiles))
    for profile in profiles:
        if profile.bad_neighbours or profile.good_neighbours:
            out.print(_neighbours(profile))


def _summary(profiles: list[WordProfile]) -> Table:
    from ingo_bot.views.parts import sparkline

    columns = "Word", "Uses", "People", "By user", "By day", "By channel", "Standard", "Trend"
    table = Table(*columns, caption="A deviation of 0 is perfectly even use.")
    for p in profiles:
        deviations = ("-" if value is None else f"{value:.2f}" for value in (p.by_user, p.by_day, p.by_channel))
        counts = str(p.uses), str(p.users or "-")
        table.add_row(Text(printable(p.word)), *counts, *deviations, "yes" if p.standard else "no", sparkline(p.trend))
    return table


def _neighbours(profile: WordProfile) -> Table:
    table = Table("Beside known terms", "Elsewhere", title=Text(f"Nearest to {printable(profile.word)}"))
    for pair in zip_longest(profile.bad_neighbours, profile.good_neighbours, fillvalue=""):
        table.add_row(*(Text(printable(neighbour)) for neighbour in pair))
    return table
