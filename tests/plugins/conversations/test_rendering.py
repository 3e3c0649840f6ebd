"""Whatever a card holds, it fits, it stays text, and its hit shows."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console
from slack_sdk.web.async_client import AsyncWebClient

from fakes import discord_limits, slack_limits
from ingo_bot.cards import Button, Card, Field, Quote, Ref
from ingo_bot.commands import COMMANDS
from ingo_plugins.discord import rendering as discord_rendering
from ingo_plugins.slack import rendering as slack_rendering
from ingo_plugins.slack.workspace import Workspace
from ingo_plugins.terminal import rendering as terminal_rendering

NASTY = [
    *("@everyone", "@here", "<!channel>", "<@1>", "<@&1>", "<#1>", "<!subteam^S1>", "&lt;", ":smile:", "</ingo:1>"),
    *("**", "__", "*", "_", "~~", "||", "`", "```", "\\", "> ", ">>> ", "# ", "-# ", "- ", "1. ", "\n", " "),
    *("[a](https://example.com)", "<https://example.com|a>", "https://example.com", "discord.gg/x", "[red]", "\x1b[2J"),
    *("\u202e", "\x00", "\ud800", "😀", "野菜", "e\u0301\u0301", '"'),
]
WALL = "".join(NASTY).replace("\ud800", "")
texts = st.builds(
    lambda words, times: "".join(words) * times,
    st.lists(st.sampled_from(NASTY), max_size=6),
    st.sampled_from([1, 1, 30, 900]),
)


def on_discord(card):
    message = discord_rendering.render(card, 10**19, "s" * 100)
    body = {"embeds": [message["embed"].to_dict()], "components": message["view"].to_components()}
    discord_limits.check_message(body | {"allowed_mentions": message["allowed_mentions"].to_dict()})
    return discord_limits.shown(body).text


def on_slack(card):
    workspace = Workspace(AsyncWebClient())
    workspace.url = "http://127.0.0.1:1/"
    slack_limits.check_message(message := slack_rendering.render(card, workspace, "ingo-" + "0" * 24))
    return slack_limits.shown(message).text


def on_the_terminal(card):
    console = Console(file=io.StringIO(), width=5000)
    console.print(terminal_rendering.render(card))
    assert not {"\x1b", "\u202e", "\x00", "\ud800"} & set(console.file.getvalue())
    return console.file.getvalue().replace("【", "⟦").replace("】", "⟧")


@st.composite
def cards(draw):
    before, after = draw(texts), draw(texts)
    value = st.one_of(
        texts,
        st.builds(lambda text, count: (text, *[Ref("user", "U1", text)] * count), texts, st.sampled_from([1, 300])),
    )
    times = draw(st.sampled_from([1, 30]))
    return Card(
        title=draw(texts),
        text=draw(texts),
        quotes=(Quote(f"{before}the hit{after}", ((len(before), len(before) + 7),)), *[Quote(draw(texts))] * times),
        fields=(Field(draw(texts), draw(value)),) * times,
        buttons=tuple(Button(f"b{draw(texts)}", f"{number:070}") for number in range(times)),
        footer=draw(texts),
    )


@pytest.mark.parametrize("show", [on_discord, on_slack])
@settings(max_examples=30)
@given(card=cards())
def test_any_card_fits_and_shows_its_hit(show, card):
    assert "⟦the hit⟧" in show(card)


@pytest.mark.parametrize("show", [on_discord, on_slack, on_the_terminal])
def test_markup_is_shown_as_it_was_typed(show):
    for word in NASTY:
        text = f"{word}a{word}"
        shown = show(Card(text=text, quotes=(Quote(text * 2, ((0, len(text)),)),), fields=(Field(text, text),)))
        assert f"⟦{text}⟧{text}" in shown or not word.isprintable()
    show(Card())


@pytest.mark.parametrize("place", [0, 2000, 3990])
async def test_the_longest_and_nastiest_message(chat, place):
    wall = WALL * 40
    await chat.rename("ann", wall[:32])
    await chat.say("ann", f"{wall[:place]} zorblax {wall[: 3990 - place]}")
    assert "⟦zorblax⟧" in chat.alert
    await chat.click(chat.alert, "Warn")
    assert "with the moderators" in await chat.command("appeal", by="ann", reason=wall[:900].replace("“", ""))
    assert "⟦zorblax⟧" in chat.alerts[-1]


async def test_every_command_with_the_nastiest_arguments(chat):
    await chat.command("collect", state="on")
    for number in range(21):
        await chat.command("add", term=f"word{number}{'*_' * 40}x", gloss="\\`" * 50, backtest="skip")
        await chat.send(f"user{number}", f"zorblax {'*' * 3000} {WALL}")
    await chat.settle()
    for name, command in COMMANDS.items():
        texts = [option.name for option in command.signature.options if option.kind == "text" and not option.choices]
        targets = {o.name: f"for{name}" for o in command.signature.options if o.required and o.kind == "user"}
        for arguments in ({}, *(dict.fromkeys(texts, (WALL * 20)[:length]) for length in (90, 4000) if texts)):
            if arguments or not any(option.required or option.kind == "file" for option in command.signature.options):
                answer = await chat.command(name, **arguments, **targets)
                assert answer.text
                assert "Something went wrong" not in answer
