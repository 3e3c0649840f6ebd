"""Links that pose as a well-known site. Nothing is looked up on the network."""

import re
from contextlib import suppress
from functools import lru_cache

from ingo_filter.verdict import Evidence
from ingo_lexicon.categories import CATEGORIES
from ingo_lexicon.text.folding import fold
from ingo_lexicon.text.vocabulary import is_word

# The sites that scams in chat imitate most, each with the domains that are really its own.
_SITES = {
    "discord": "discord.com discord.gg discord.gift discord.gifts discord.new discord.media "
    "discordapp.com discordapp.net",
    "steamcommunity": "steamcommunity.com",
    "steampowered": "steampowered.com",
    "steam": "steampowered.com steamcommunity.com s.team",
    "slack": "slack.com slack-edge.com slack-files.com",
    "roblox": "roblox.com",
    "epicgames": "epicgames.com",
    "twitch": "twitch.tv",
    "youtube": "youtube.com youtu.be",
    "instagram": "instagram.com",
    "facebook": "facebook.com fb.com",
    "telegram": "telegram.org t.me",
    "google": "google.com google.co.jp goo.gl",
    "microsoft": "microsoft.com microsoftonline.com",
    "apple": "apple.com icloud.com",
    "amazon": "amazon.com amazon.co.jp amazonaws.com amzn.to",
    "netflix": "netflix.com",
    "paypal": "paypal.com paypal.me",
    "paypay": "paypay.ne.jp paypay-bank.co.jp paypay-card.co.jp",
    "rakuten": "rakuten.co.jp rakuten.com rakuten-bank.co.jp rakuten-card.co.jp",
    "mercari": "mercari.com",
    "binance": "binance.com",
    "coinbase": "coinbase.com",
    "metamask": "metamask.io",
    "opensea": "opensea.io",
}
_OWNER = {domain: site for site, domains in reversed(_SITES.items()) for domain in domains.split()}
_LURE = re.compile(
    "gifts?|nitro|free|claim|promo|airdrop|giveaway|rewards?|bonus|verify|verification|log[io]n|signin|secure|security"
    "|billing|unlock|trade(?:offer)?|robux|wallet"
)
_LOOK_ALIKES = {"rn": "m", "vv": "w", "cl": "d", "0": "o", "1": "i", "l": "i", "3": "e", "4": "a", "5": "s"}
_LOOK_ALIKE = re.compile("|".join(_LOOK_ALIKES))
_SHORTEST_MISSPELT = 7  # letters; a shorter name is one letter away from too many others
_SCORE = 0.95

_HOST = r"[\w-]{1,63}+(?:\.[\w-]{1,63}+){1,8}"
_LINK = re.compile(rf"(?i:https?://(?P<user>[^\s/@]{{1,100}}@)?|(?<![\w./@-])(?={_HOST}/))(?P<host>{_HOST})")
_MASKED = re.compile(
    rf"\[[*_`<]*(?i:https?://)?(?P<shown>{_HOST})[^][\s]{{0,300}}\]\(<?(?P<link>https?://[^\s)]{{1,500}})\)"
)


def deceptive_links(text: str) -> list[Evidence]:
    """Find look-alike domains, and masked links that show one site and lead to another. The gloss is the real site."""
    if "/" not in text or "." not in text:
        return []
    posing = [
        (link.span("host"), domain)
        for link in _LINK.finditer(text)
        if (domain := _imitated(link["host"].lower(), (link["user"] or "").lower().rstrip("@")))
    ]
    for masked in _MASKED.finditer(text) if "](" in text else ():
        shown, target = masked["shown"].lower(), _LINK.match(masked["link"])
        if (site := _owner(shown)) and not (target and _owner(target["host"].lower())):
            posing.append((masked.span(), _SITES[site].split()[0]))
    return [
        Evidence("link", None, "scam", *span, _SCORE, CATEGORIES["scam"].severity, domain) for span, domain in posing
    ]


def _owner(host: str) -> str | None:
    """The site that a host belongs to, if it is one of `_SITES`."""
    labels = host.split(".")
    return next(filter(None, (_OWNER.get(".".join(labels[at:])) for at in range(len(labels)))), None)


@lru_cache(maxsize=4096)
def _imitated(host: str, user: str) -> str | None:
    """The real domain that a link's host, or the user name before it, poses as."""
    if _owner(host):
        return None
    with suppress(UnicodeError):
        host = host.encode("ascii").decode("idna")
    labels = fold(host).text.split(".")
    # discord.com@evil.example and discord.com.evil.example, but not amazon.com.au
    fronts = [user, ".".join(labels), *(".".join(labels[:at]) for at in range(2, len(labels) - 1))]
    site = next(filter(None, map(_owner, fronts)), None) or next(filter(None, map(_posed_by, labels[:-1])), None)
    return site and _SITES[site].split()[0]


def _posed_by(label: str) -> str | None:
    """The site whose name a label misspells, or joins to nothing but lures: dlscord, steam-gift."""
    from rapidfuzz.distance import OSA

    name, lures = _LURE.subn("", label)
    for word in {name.replace("-", ""), *name.split("-")}:
        for site in _SITES:
            if word == site:
                if lures:
                    return site
            elif not is_word(word) and (
                _outline(word) == _outline(site)
                # A name with one letter added at an end (discords) is more often a fan's site.
                or (
                    len(site) >= _SHORTEST_MISSPELT
                    and site not in word
                    and OSA.distance(word, site, score_cutoff=1) == 1
                )
            ):
                return site
    return None


@lru_cache(maxsize=256)
def _outline(word: str) -> str:
    return _LOOK_ALIKE.sub(lambda match: _LOOK_ALIKES[match[0]], word)
