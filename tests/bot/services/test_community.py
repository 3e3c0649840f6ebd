from bot.chat import SALES


async def test_with_a_corrupt_model_terms_keep_matching(chat, learner, expect_errors):
    await chat.run("collect on")
    await chat.fill(SALES)
    await chat.run("retrain")
    with chat.database() as other:
        other.execute("update runs set model = randomblob(100)")
    await chat.restart()
    await chat.say("zorblax")
    assert [card.title for card in chat.cards[-2:]] == ["The learned model is damaged", "Case #1: Drugs"]
    await chat.run("retrain")
    assert "damaged" not in await chat.run("status")
