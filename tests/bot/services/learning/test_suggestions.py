from bot.chat import ANN, OTHER_ADMIN, SALES, buttons, model_in_service, words
from ingo_filter.models.community import Model
from ingo_lexicon.terms import Mode


async def test_a_suggestion_can_be_judged_at_a_glance_and_applies_once_approved(chat, learner):
    await chat.run("retrain")
    card = chat.cards[0]
    for part in ("quuxel", "used like “zorblax”", "who has [quuxel]", "people: 3", "▁▃█", "Proposed mode: always"):
        assert part in words(card)
    assert "Would have flagged 3 messages in 1 day" in words(card)
    assert list(buttons(card)) == ["Approve", "Watch", "Reject"]
    assert await chat.say("quuxel") is None
    assert "Only moderators" in words(await chat.click(card, "Approve", ANN))
    await chat.click(card, "Approve")
    assert "already been approved" in words(await chat.click(card, "Reject", OTHER_ADMIN))
    assert "Approved · @admin" in words(chat.cards[0])
    assert await chat.say("quuxel")
    await chat.restart()
    assert await chat.say("quuxel")
    await chat.run("retrain")
    assert "quuxel" in [term.text for term in learner.runs[-1].terms]


async def test_a_rejection_sticks_and_teaches(chat, learner):
    await chat.run("retrain")
    assert await chat.bot.complete(chat.caller(), "reject", "term", "q") == ["quuxel"]
    await chat.run("reject QUUXEL")
    await chat.run("retrain")
    assert learner.runs[-1].rejected == ["quuxel"]
    assert "No suggestion" in await chat.run("suggestions")


async def test_a_watched_word_flags_nothing_and_returns_when_its_use_grows(chat, learner):
    def posted():
        return sum("New codeword" in card.title for card in chat.cards)

    await chat.run("retrain")
    await chat.click(chat.cards[0], "Watch")
    assert await chat.say("quuxel") is None
    await chat.run("retrain")
    assert posted() == 1
    await chat.fill(SALES)
    await chat.run("retrain")
    assert posted() == 2


async def test_a_proposed_seed_goes_through_the_queue(chat, learner):
    learner.finds, learner.seeds = {}, ["weather"]
    await chat.run("retrain")
    assert chat.cards[0].title == "New seed word? weather"
    assert "weather" not in await chat.run("list")
    await chat.click(chat.cards[0], "Approve")
    assert await chat.say("weather") is None
    await chat.run("retrain")
    assert ("weather", Mode.SEED) in [(term.text, term.mode) for term in learner.runs[-1].terms]


async def test_rollback_steps_back_through_the_versions(chat, learner):
    models = [Model(harm={"en": {"unused": float(n)}}) for n in (1, 2)]
    for learner.model in models:
        await chat.run("retrain")
    assert model_in_service(chat).harm == models[1].harm
    assert "v1 is back in service" in await chat.run("rollback")
    await chat.restart()
    await chat.run("status")
    assert model_in_service(chat).harm == models[0].harm
    await chat.run("rollback")
    assert model_in_service(chat) is None
    assert "nothing to roll back" in await chat.run("rollback")


async def test_approving_a_word_that_was_added_by_hand_meanwhile_keeps_that_entry(chat, learner):
    await chat.run("retrain")
    await chat.run("add quuxel threat context high backtest:skip")
    await chat.click(chat.cards[0], "Approve")
    assert "quuxel — Threat · context · severity high" in await chat.run("list")
