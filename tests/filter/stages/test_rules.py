import pytest

from ingo_filter import Filter

CHECK = Filter().check


def found(text, signal):
    return [(text[e.start : e.end], e.category, e.gloss) for e in CHECK(text).evidence if e.signal == signal]


@pytest.mark.parametrize(
    ("link", "site"),
    [
        ("https://dlscord.example/a", "discord.com"),
        ("https://d1sc0rd.example", "discord.com"),
        ("https://discrod.example", "discord.com"),
        ("https://dіscord.com", "discord.com"),
        ("https://xn--dscord-pvf.com", "discord.com"),
        ("https://discord-nitro.example", "discord.com"),
        ("https://discord.com.claim.example/x", "discord.com"),
        ("https://paypal.com@other.example/", "paypal.com"),
        ("stearncommunity.example/trade", "steamcommunity.com"),
        ("[https://steamcommunity.com/gift](https://other.example/x)", "steamcommunity.com"),
    ],
)
def test_a_link_that_poses_as_a_known_site_is_a_scam(link, site):
    assert [(category, gloss) for _, category, gloss in found(f"see {link} ok", "link")] == [("scam", site)]


@pytest.mark.parametrize(
    "link",
    [
        "https://discord.gift/abc",
        "https://support.discord.com/hc",
        "https://www.amazon.com.au/x",
        "https://accounts.google.co.uk/login",
        "https://discordjs.example",
        "https://discords.example",
        "https://discard.example",
        "https://stream-free.example",
        "[youtu.be/x](https://www.youtube.com/watch?v=x)",
        "[README.md](https://git.example/README.md)",
        "[our server](https://other.example)",
    ],
)
def test_an_honest_link_is_left_alone(link):
    assert found(f"see {link} ok", "link") == []


@pytest.mark.parametrize(
    "secret",
    [
        "ghp_" + "aB3x" * 9,
        "xoxb-" + "1234567890-" * 2 + "aB3x" * 6,
        "M" + "aB3x" * 6 + ".aB3xYz." + "aB3" * 9,
        "AKIA" + "A2B3" * 4,
        "sk-proj-" + "aB3x" * 12,
        "-----BEGIN RSA " + "PRIVATE KEY-----\n" + "aB3x" * 16,
        "4111 1111 1111 1111",
        "5555-5555-5555-4444",
        "378282246310005",
    ],
)
@pytest.mark.parametrize("frame", ["use {}", "番号は{}です"])
def test_a_pasted_secret_is_a_privacy_finding_with_its_exact_span(frame, secret):
    assert [(span, category) for span, category, _ in found(frame.format(secret), "secret")] == [(secret, "privacy")]


@pytest.mark.parametrize(
    "text",
    ["4111 1111 1111 1112", "0.4111111111111111", "<@411111111111111111>", "commit " + "a1b2" * 10, "ghp_ tokens"],
)
def test_other_long_strings_are_no_secrets(text):
    assert found(text, "secret") == []
