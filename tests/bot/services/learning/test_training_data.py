from ingo_bot.services.learning.training_data import gather


async def decisions(chat):
    data, _ = await chat.stored(lambda records: gather(records, chat.settings))
    return [*data.decisions, *data.held_out]


async def test_a_decision_teaches_the_flagged_passage_and_its_category(chat):
    padding = "the weather was lovely today. " * 20
    await chat.click(await chat.say(f"{padding}\nwho has zorblax tonight\n{padding}"), "Confirm")
    await chat.click(await chat.say(f"{padding} zorblax {padding}"), "Not harmful")
    on_a_line, in_a_wall = sorted(await decisions(chat), key=lambda decision: len(decision.text))
    assert on_a_line[:3] == ("who has zorblax tonight", True, "drugs")
    assert (len(in_a_wall.text), "zorblax" in in_a_wall.text[100:140], in_a_wall.harmful) == (240, True, False)
