import pytest

from bot.chat import Chat
from ingo_lexicon.errors import IngoError


@pytest.mark.parametrize(
    ("key", "refusal"),
    [(None, "Cannot read the encryption key"), ("A" * 43 + "=", "not the one"), ("x", "not an encr")],
)
async def test_without_the_right_key_it_refuses_and_overwrites_nothing(chat, key, refusal):
    await chat.say("zorblax")
    await chat.stop()
    path = chat.settings.data_dir / "ingo.key"
    right, before = path.read_text(), chat.bytes_on_disk()
    path.write_text(key) if key else path.unlink()
    with pytest.raises(IngoError, match=refusal):
        await chat.start()
    assert (chat.bytes_on_disk(), path.exists()) == (before, bool(key))
    path.write_text(right)
    await chat.start()
    assert "[zorblax]" in await chat.run("queue")


async def test_a_second_copy_on_the_data_folder_is_refused(chat):
    with pytest.raises(IngoError, match="Another ingo is running"):
        await Chat(chat.settings.data_dir).start()
    assert await chat.say("zorblax")


async def test_a_database_from_a_newer_release_is_refused(chat):
    await chat.stop()
    with chat.database() as other:
        other.execute("insert into _sqlite_migrations (migration_set, name, applied_at) values ('ingo', 'later', '')")
    with pytest.raises(IngoError, match="newer ingo"):
        await chat.start()
