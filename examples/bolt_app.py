"""An existing async Bolt app, with ingo added. Run it with SLACK_BOT_TOKEN and SLACK_APP_TOKEN set."""

import asyncio
import os

from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp, AsyncSay

from ingo_plugins.slack import moderate  # 1

app = AsyncApp(token=os.environ["SLACK_BOT_TOKEN"])


@app.message("ping")
async def ping(say: AsyncSay) -> None:
    await say("pong")


async def main() -> None:
    handler = AsyncSocketModeHandler(app, os.environ["SLACK_APP_TOKEN"])
    try:
        async with moderate(app):  # 2. It reads ingo.toml and INGO_* as `ingo run` does.
            await handler.start_async()  # 3
    finally:
        await handler.close_async()


if __name__ == "__main__":
    asyncio.run(main())
