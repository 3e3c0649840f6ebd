"""ingo serve"""

import gc
import os
from typing import Annotated

import typer

from ingo_cli.common import Lexicon, ModelFolder, NoEncoder, NoPacks, choose_encoder, err, spares_encoder
from ingo_cli.inputs import load_lexicon

_WARM_UP = ("you stupid idiot, got any weed?", "バカだな、野菜ある？")  # each language's models load on first use


def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8700,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Any but a loopback address needs INGO_API_KEY.")
    ] = "127.0.0.1",
    lexicon: Lexicon = None,
    no_packs: NoPacks = False,
    model: ModelFolder = None,
    no_encoder: NoEncoder = False,
) -> None:
    """Serve the filter over HTTP, with its own API and those of OpenAI's moderations and Perspective.

    If INGO_API_KEY is set, clients must send it. No text is stored or logged.

    Example: ingo serve --port 8700 --lexicon ours.csv
    """
    from ingo_bot.filters import build_filter
    from ingo_filter import Model
    from ingo_plugins.http.server import build_app, listen, run

    key = os.environ.get("INGO_API_KEY", "").strip() or None
    with listen(host, port, key) as listening:  # first, as the encoder may take minutes to fetch
        terms, learned = load_lexicon(lexicon), Model.load(model) if model else None
        filter = build_filter(
            terms,
            packs=not no_packs,
            model=learned,
            encoder=choose_encoder(no_encoder or spares_encoder(terms, no_packs)),
        )
        filter.check_many((text, (), None) for text in _WARM_UP)
        app = build_app(filter, key)
        gc.freeze()  # or each full collection would walk the packs while requests wait
        address, port = listening.getsockname()[:2]
        address = f"[{address}]" if ":" in address else address
        err.print(f"Listening on http://{address}:{port}, {'with' if key else 'without'} a key.", soft_wrap=True)
        run(app, listening)
