from ingo_bot.store import archive


async def test_history_is_read_in_pages_newest_first_even_with_equal_times(chat, monkeypatch):
    monkeypatch.setattr(archive, "PAGE", 3)
    await chat.run("collect on")
    for number in range(10):
        await chat.send(chat.post(f"hello {number}."))
    for limit in (0, 3, 7, 10, 99):
        found = await chat.stored(lambda records, limit=limit: records.messages.archive(0, limit).messages())
        assert [message.text for message in found] == [f"hello {n}." for n in range(max(0, 10 - limit), 10)]
