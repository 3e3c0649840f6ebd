"""ingo check"""

import json
from typing import Annotated

import typer
from rich.text import Text

from ingo_bot.filters import build_filter
from ingo_cli.common import AsJson, Lexicon, ModelFolder, NoEncoder, NoPacks, choose_encoder, marked, out, printable
from ingo_cli.inputs import load_lexicon
from ingo_filter import Evidence, Message, Model
from ingo_filter.verdict import verdict_record


def check(
    text: Annotated[str, typer.Argument(help="The message.")],
    after: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="An earlier message by the same person; may be repeated.")
    ] = None,
    after_other: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="An earlier message by someone else; may be repeated.")
    ] = None,
    lexicon: Lexicon = None,
    no_packs: NoPacks = False,
    no_encoder: NoEncoder = False,
    model: ModelFolder = None,
    as_json: AsJson = False,
) -> None:
    """Judge one message, and say why.

    Example: ingo check "野菜 手押し 都内"
    """
    filter = build_filter(
        load_lexicon(lexicon),
        packs=not no_packs,
        encoder=choose_encoder(no_encoder),
        model=Model.load(model) if model else None,
    )
    earlier = [
        Message(t, user=user) for user, texts in (("other", after_other), ("writer", after)) for t in texts or ()
    ]
    verdict = filter.check(text, earlier, "writer")
    if as_json:
        print(json.dumps(verdict_record(verdict), ensure_ascii=False))
        return
    headline = Text("FLAGGED", "bold red") if verdict.flagged else Text("PASSED", "bold green")
    out.print(headline, f"score {verdict.score:.2f} ", marked(text, ((e.start, e.end) for e in verdict.evidence)))
    for evidence in verdict.evidence:
        out.print(_explain(text, evidence), soft_wrap=True)
    for evidence in verdict.dismissed:
        out.print(_explain(text, evidence, "fell short"), style="dim", soft_wrap=True)


def _explain(text: str, evidence: Evidence, outcome: str = "") -> str:
    name = evidence.term or text[evidence.start : evidence.end]
    gloss = f" = {evidence.gloss}" if evidence.gloss else ""
    outcome = outcome or f"{evidence.severity} severity{', an offer or request' if evidence.offer else ''}"
    outcome += f", {evidence.stance}" if evidence.stance else ""
    line = printable(f"  {evidence.signal:<8} {name}{gloss} ({evidence.category}) {evidence.score:.2f}: {outcome}")
    clues = "  ".join(f"{word} {pull:+.1f}" for word, pull in evidence.clues)
    return f"{line}\n{'':11}clues: {printable(clues)}" if clues else line
