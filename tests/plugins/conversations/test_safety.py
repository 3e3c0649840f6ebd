"""Nobody is wrongly punished, exposed or erased."""

from datetime import timedelta

import aiohttp

from fakes.loopback import until


async def test_a_member_whom_a_rule_punishes_is_told_why_and_can_appeal(chat):
    await chat.command("policy set", category="drugs", action="timeout" if chat.name == "discord" else "delete")
    await chat.say("ann", "zorblax for sale")
    [notice] = chat.inbox("ann")
    assert all(words in notice for words in ("zorblax for sale", "Drugs", "Delete"))
    assert "with the moderators" in await chat.click(notice, "Appeal", by="ann")


async def test_a_rule_never_punishes_a_report_or_words_about_oneself(chat):
    await chat.command("policy set", action="timeout" if chat.name == "discord" else "delete")
    texts = [
        'bob said "you are an idiot" to me, can a mod help?',
        "自分なんて死ねばいいのに",
        "I'm a fucking mess and I cut myself again",
    ]
    ids = [await chat.say(f"member{number}", text) for number, text in enumerate(texts)]
    assert set(ids) <= chat.fake.messages.keys()
    assert chat.name == "slack" or not chat.fake.timeouts


async def test_a_call_for_help_pings_punishes_nobody_and_offers_support(chat):
    await chat.click(await chat.command("setup"), "Ping me")
    await chat.say("ann", "I want to kill myself")
    assert chat.pings == [chat.user("mod")]
    assert not {"Delete", "Warn", "Timeout", "Kick", "Ban"} & chat.alert.buttons.keys()
    await chat.click(chat.alert, next(label for label in chat.alert.buttons if "support" in label.lower()))
    assert "988" in chat.inbox("ann")[0]


async def test_a_privacy_card_masks_what_it_quotes(chat):
    await chat.say("ann", "his card is 4539 1488 0343 6467")
    assert "his card is" in chat.alert
    assert "1488 0343" not in chat.alert


async def test_a_masked_link_that_lies_is_seen(chat):
    forms = {
        "discord": "[paypal.com](https://evil.example/paypal.com)",
        "slack": "<https://evil.example/paypal.com|paypal.com>",
    }
    await chat.say_with_markup("ann", f"log in at {forms[chat.name]}")
    assert "Scam" in chat.alert


async def test_an_edit_shows_on_the_card_and_a_decision_does_not_cover_new_text(chat):
    id = await chat.say("ann", "zorblax")
    await chat.click(chat.alert, "Not harmful")
    await chat.edit(id, "zorblax, and I know where your kids go to school")
    assert "where your kids go" in chat.alerts[-1]
    assert "Confirm" in chat.alerts[-1].buttons


async def test_a_reported_admin_neither_sees_the_reporter_nor_decides(chat):
    await chat.report(await chat.say("mod2", "something nasty"), "ann")
    assert chat.mention("ann") not in chat.alert
    assert chat.mention("ann") not in await chat.click(chat.alert, "Details", by="mod2")
    assert "another moderator" in await chat.click(chat.alert, "Not harmful", by="mod2")
    assert chat.mention("ann") in await chat.click(chat.alert, "Details")


async def test_private_text_reaches_only_those_who_can_read_its_channel(chat):
    chat.user("mod2")
    await chat.add_private_channel("hr", "mod", "ann")
    await chat.command("collect", state="on")
    await chat.say("ann", "marmalade before", "hr")
    await chat.say("ann", "marmalade zorblax wibble", "hr")
    assert "marmalade" not in chat.alert
    assert "Go to message" in chat.alert

    async def seen_by(name):
        answers = [await chat.click(chat.alert, label, by=name) for label in ("Details", "Context")]
        answers.append(await chat.command("queue", by=name))
        answers.append(await chat.command("add", by=name, term="wibble"))
        answers.append(await chat.command("history", by=name, user="ann"))
        return ["marmalade" in answer for answer in answers]

    assert await seen_by("mod") == [True] * 5
    assert await seen_by("mod2") == [False] * 5


async def test_an_admin_routes_a_private_channels_cases(chat):
    chat.user("mod2")
    await chat.add_private_channel("hr", "mod", "ann")
    await chat.add_private_channel("hr-alerts", "mod", "mod3")
    await chat.command("route", to="hr-alerts", channel="hr")
    await chat.say("ann", "marmalade zorblax", "hr")
    [card] = chat.fake.posted(chat.channel("hr-alerts"))
    assert "marmalade" in card
    assert chat.alerts == []


async def test_setup_refuses_a_channel_that_everyone_can_read(chat):
    assert "Everyone can read" in await chat.command("setup", where="general")
    assert "Everyone can read" in await chat.command("route", to="general", category="drugs")
    await chat.say("ann", "zorblax")
    assert "⟦zorblax⟧" in chat.alert


async def test_coming_back_within_a_week_restores_everything(chat):
    await chat.say("ann", "zorblax")
    await chat.remove_bot()
    chat.ahead = timedelta(days=6)
    await chat.expire()
    await chat.add_bot()
    chat.ahead = timedelta(days=8)
    await chat.expire()
    assert "zorblax" in await chat.command("list")
    await chat.click(chat.alert, "Confirm")
    assert "Confirmed" in chat.alert


async def test_health_fails_without_a_connection(chat):
    async def health():
        async with aiohttp.request("GET", f"http://127.0.0.1:{chat.bot.http_port}/health") as response:
            return response.status, await response.text()

    chat.settings["http_port"], chat.errors_expected = 0, True
    await chat.restart()
    assert await health() == (200, "ok\n")
    await chat.fake.close()
    await until(lambda: not chat.platform.is_connected())
    assert await health() == (503, f"no connection to {chat.name}\n")
