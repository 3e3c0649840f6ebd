from datetime import UTC, datetime, timedelta
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingo_bot.events import Member, Post
from ingo_bot.floods import window
from ingo_bot.floods.detector import FloodDetector

START = datetime(2030, 1, 1, tzinfo=UTC)
ADVERT = "come and try my new game, it only takes five minutes"
ADVERT_JA = "今だけギフト券を無料で配っています、詳しくは連絡ください"
ANN = Member("ann", created=START - timedelta(900), joined=START - timedelta(200))


def new(n):
    return Member(f"new{n}", created=START - timedelta(1), joined=START)


def old(n):
    return Member(f"old{n}", created=ANN.created, joined=ANN.joined)


def undated(n):
    return Member(f"user{n}")


class Room:
    def __init__(self):
        self.detector, self.time, self.ids, self.hits = FloodDetector(), START, count(), []

    def say(self, text, author=ANN, channel="general", after=3, own_invites=(), id=None, **more):
        self.time += timedelta(seconds=after)
        post = Post("c", channel, id or str(next(self.ids)), author, text, self.time, **more)
        self.hits += (hits := self.detector.observe(post, own_invites))
        return hits

    @property
    def signs(self):
        return {sign for hit in self.hits for sign in hit.signs}

    @property
    def accounts(self):
        return {hit.post.author.id for hit in self.hits}

    @property
    def incidents(self):
        return len({hit.incident for hit in self.hits})


@pytest.fixture
def room():
    return Room()


@pytest.mark.parametrize(
    "fields",
    [
        lambda n: {"text": f"{ADVERT} {n}x"},
        lambda n: {"text": f"<@{n}> {ADVERT_JA}{'!' * n}"},
        lambda n: {"text": f"{('look', 'wow', 'cheap', 'new')[n]} https://gifts.example/a"},
        lambda n: {"text": "", "attachments": ("81234:png",), "extras": (f"{n}.png",)},
        lambda n: {"text": "", "extras": (ADVERT,)},
    ],
)
def test_the_same_thing_in_three_channels_is_one_incident_that_later_copies_join(room, fields):
    assert [len(room.say(channel=f"c{n}", after=10, **fields(n))) for n in range(4)] == [0, 0, 3, 1]
    assert (room.signs, room.incidents) == ({"crosspost"}, 1)


def test_different_pictures_with_one_name_and_caption_are_no_flood(room):
    for n in range(8):
        room.say("look", channel=f"c{n}", attachments=(f"{n}:png",), extras=("image.png",))
    assert not room.hits


def test_a_regular_may_ask_in_three_channels(room):
    room.say("morning")
    room.time += timedelta(hours=2)
    assert [len(room.say(ADVERT, channel=f"c{n}")) for n in range(4)] == [0, 0, 0, 4]


@pytest.mark.parametrize(("text", "needed"), [(ADVERT, 4), (ADVERT_JA, 4), ("buy mine", 5), ("lol", 5), ("🤡", 5)])
def test_repeats_are_caught_and_what_else_the_account_says_is_left(room, text, needed):
    assert [len(room.say(text)) for _ in range(needed)][-2:] == [0, needed]
    assert not room.say("sorry, my keyboard was stuck")
    assert room.signs == {"repeat"}


def test_a_game_command_may_be_repeated(room):
    assert not any(room.say("$roll", after=2) for _ in range(20))


def test_a_burst_is_judged_against_the_channels_usual_pace(room):
    def burst(channel):
        room.time += timedelta(seconds=10)
        return any(room.say(word, channel=channel, after=1) for word in ("wait", "what", "how", "why", "when"))

    for n in range(1000):
        room.say(str(n), undated(n), "busy", after=0.5)
    assert not room.hits
    assert (burst("busy"), burst("calm")) == (False, True)


def test_mass_mentions_add_up_but_replies_do_not(room):
    for n in range(30):
        room.say(str(n), after=2, mentions=1)
    assert not room.hits
    assert [bool(room.say(str(n), new(0), mentions=6)) for n in range(3)] == [False, False, True]
    assert room.say("", new(1), mentions=15)[0].signs == ("mentions",)


@pytest.mark.parametrize(
    ("text", "wall"),
    [
        ("." + "\n" * 60 + ".", True),
        ("spam\n" * 30, True),
        ("🤡" * 40, True),
        ("<:clown:123456> " * 40, True),
        (":clown:" * 40, True),
        ("\n".join(f"line {n}\n" for n in range(100)), False),
        ("🟩🟨⬛🟩🟩 🟩🟨⬛🟩🟩\n" * 9, False),
        ("👨‍👩‍👧‍👦" * 12, False),
        ("12:30:01 " * 60, False),
    ],
)
def test_walls(room, text, wall):
    assert bool(room.say(text)) == wall


def test_an_invite_counts_from_a_stranger_or_when_it_is_pushed(room):
    assert not room.say("ours: discord.gg/home", new(0), own_invites=["discord.gg/home"])
    assert len(room.say("https://discord.com/invite/example", new(0))) == 1
    assert not room.say("we play at discord.gg/example")
    assert len(room.say("or discord.gg/sample")) == 2
    assert room.say("@everyone discord.gg/other", old(1))


def test_an_invite_that_is_edited_in_counts_and_a_link_preview_adds_nothing(room):
    room.say("hello", new(0), id="m")
    assert room.say("discord.gg/example", new(0), id="m", edited=True)
    assert room.say("discord.gg/sample", new(1), id="n")
    assert not room.say("discord.gg/sample", new(1), id="n", edited=True, extras=("A server",))


def test_asking_about_an_invite_is_not_sure(room):
    assert not room.say("I was sent discord.gg/example, is it a scam?", new(0))[0].sure
    assert room.say("join discord.gg/sample", new(1))[0].sure


def test_a_feed_may_repeat_itself_but_not_ping_everybody(room):
    feed = Member("feed", automated=True)
    assert not any(room.say(ADVERT, feed, f"c{n}", after=0.1) for n in range(20))
    assert room.say(ADVERT, feed, mentions=20)


@pytest.mark.parametrize("text", [ADVERT, ADVERT_JA])
@pytest.mark.parametrize(("account", "needed"), [(new, 4), (undated, 6), (old, 7)])
def test_the_newer_the_accounts_the_sooner_it_is_a_raid(room, text, account, needed):
    found = [len(room.say(f"{text} {n}q", account(n))) for n in range(12)]
    assert found == [0] * (needed - 1) + [needed] + [1] * (12 - needed)
    assert (room.signs, room.incidents) == ({"raid"}, 1)
    assert {hit.sure for hit in room.hits} == {account is not old}


@pytest.mark.parametrize("account", [new, undated, old])
@pytest.mark.parametrize(
    "text",
    [
        *("gg", "GG WP", "F", "+1", "🎉🎉🎉", "<:party:123>", "hi everyone, I'm new here", "LET'S GOOOO"),
        *("happy new year!", "Happy New Year everyone, hope you all have a great one!", "happy birthday <@12> 🎂"),
        *("おめでとう", "草", "wwwww", "８８８８８", "お疲れ様でした！", "はじめまして、よろしくお願いします"),
        *("あけましておめでとうございます！今年もよろしくお願いいたします", "田中さん、お誕生日おめでとうございます！"),
    ],
)
def test_a_chorus_is_no_raid(room, account, text):
    assert not any(room.say(text, account(n), after=0.5) for n in range(40))


def test_other_short_text_is_a_raid_only_from_new_accounts(room):
    assert not any(room.say("get rekt", account(n)) for n in range(15) for account in (undated, old))
    assert any(room.say("get rekt", new(n)) for n in range(4))
    assert room.accounts == {f"new{n}" for n in range(4)}


def test_those_who_mock_a_raid_or_warn_of_it_are_no_part_of_it(room):
    room.say(ADVERT)
    room.say(f'why did I get "{ADVERT}"', undated(0))
    for n in range(5):
        room.say(ADVERT, new(n))
    room.say(ADVERT, old(0))
    room.say(f"{ADVERT} is a scam", new(9))
    assert room.accounts == {f"new{n}" for n in range(5)}


def test_a_raids_own_wording_is_not_taken_for_a_warning(room):
    for n in range(12):
        room.say(f"{ADVERT}, {'mods' if n < 5 else 'admins'} can do nothing", new(n))
    assert (len(room.accounts), room.incidents) == (12, 1)


def test_new_accounts_that_flood_together_share_an_incident_and_a_member_has_their_own(room):
    for n in range(5):
        room.say("abcde"[n], new(n), mentions=20)
    assert room.incidents == 1
    room.say("meeting", mentions=20)
    assert room.incidents == 2


def test_an_incident_ends_when_the_flood_does(room):
    for after in (3, 3, 3, 3, 600, 3, 3, 3):
        room.say(ADVERT, after=after)
    assert room.incidents == 2


def test_a_forgotten_members_text_comes_back_in_no_incident(room):
    room.say(ADVERT, new(0))
    room.say(ADVERT, new(1))
    room.detector.forget("new0")
    for n in range(2, 6):
        room.say(ADVERT, new(n))
    assert room.accounts == {f"new{n}" for n in range(1, 6)}


def test_memory_is_bounded_whatever_the_clock_does(room, monkeypatch):
    monkeypatch.setattr(window, "MOST_MESSAGES", 50)
    for n in range(500):
        room.say(f"{ADVERT * 50} {n}", new(n), after=-1)
    held = room.detector.window
    assert len(held) == 50
    assert not held.by_author("new449")
    assert len(held.by_author("new499")[0].cluster.entries) == 50
    assert max(len(hit.post.text) for hit in room.hits) == 400


texts = st.sampled_from([ADVERT, ADVERT_JA, "gg", "", "discord.gg/example", "🤡" * 50]) | st.text(max_size=20)
authors = st.sampled_from([ANN, *map(new, range(4)), *map(undated, range(2))])
messages = st.tuples(texts, authors, st.sampled_from("abc"), st.sampled_from([-5, 0, 1, 20, 200]))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(messages, min_size=10, max_size=40))
def test_no_message_is_reported_twice_or_without_a_sign(messages):
    room = Room()
    for message in messages:
        room.say(*message)
    assert len({hit.post.id for hit in room.hits}) == len(room.hits)
    assert all(hit.signs for hit in room.hits)
