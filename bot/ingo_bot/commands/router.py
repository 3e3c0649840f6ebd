"""Finding the handler of a command, a click or a report, and turning any failure into an answer."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from ingo_bot.cards import Card, Reply
from ingo_bot.commands import CLICKS, COMMANDS
from ingo_bot.commands.call import Call, Services, Work
from ingo_bot.commands.line import Resolve, find_command, parse
from ingo_bot.commands.parameter import plain
from ingo_bot.errors import Refusal, StoreError, log_failure
from ingo_bot.events import Caller, Language, Post
from ingo_bot.platform import PlatformError
from ingo_bot.services.community import CommunityRegistry
from ingo_bot.services.intake.service import encodable
from ingo_bot.signature import Arguments
from ingo_bot.wording import Wording
from ingo_lexicon.catalogue import translate
from ingo_lexicon.errors import IngoError

COMPLETIONS = 25  # Discord's limit


@dataclass
class CommandRouter:
    services: Services
    communities: CommunityRegistry
    language: Language  # for an error before the community is loaded
    counts: Counter[str]

    async def command(self, caller: Caller, name: str, arguments: Arguments) -> Reply:
        given = {key: encodable(value) if isinstance(value, str) else value for key, value in arguments.items()}
        return await self._answer(caller, lambda call: find_command(name, COMMANDS)[0].run(call, given))

    async def command_line(self, caller: Caller, line: str, resolve: Resolve) -> Reply:
        async def run(call: Call) -> Reply:
            command, rest = find_command(encodable(line), COMMANDS)
            call.require(command.access)
            return await command.run(call, parse(command, rest, resolve))

        return await self._answer(caller, run)

    async def click(self, caller: Caller, action: str) -> Reply:
        kind, *parts = action.split(":")

        async def run(call: Call) -> Reply:
            if kind == "run" and (shortcut := self.services.shortcuts.get((caller.community, ":".join(parts)))):
                return await shortcut(call)
            if declared := CLICKS.get((kind, len(parts))):
                return await declared.run(call, parts)
            raise Refusal("old_button")

        return await self._answer(caller, run)

    async def report(self, caller: Caller, post: Post) -> Reply:
        async def run(call: Call) -> Reply:
            await self.services.intake.report(call.community, post, caller.member)
            return call.done("reported")

        return await self._answer(caller, run)

    async def complete(self, caller: Caller, name: str, option: str, typed: str) -> list[str]:
        with suppress(StoreError):
            call, command = (
                Call(self.services, await self.communities.get(caller.community), caller),
                COMMANDS.get(name),
            )
            for parameter in command.parameters if command and call.may(command.access) else ():
                if parameter.name == option and parameter.complete:
                    return await asyncio.to_thread(_completions, await parameter.complete(call), plain(typed))
        return []

    async def _answer(self, caller: Caller, work: Work) -> Reply:
        say = Wording(caller.language or self.language)
        try:
            call = Call(self.services, await self.communities.get(caller.community), caller)
            say = call.say
            if call.may("moderator"):
                call.community.moderators_seen.add(call.user)
            return await work(call)
        except Refusal as refusal:
            text = translate(refusal, say.language)
        except PlatformError as error:
            text = error.reasons[say.language]
        except StoreError as error:
            log_failure("A command", error)
            text = say("error.store")
        except IngoError as error:
            text = say("error.other", reason=error)
        except Exception as error:
            log_failure("A command", error)
            text = say("error.bug")
        finally:
            self.counts["commands"] += 1
            self.services.outbox.wake(caller.community)
        return Reply((Card(text=text, tone="danger"),))


def _completions(values: Iterable[str], typed: str) -> list[str]:
    """Those that begin with what was typed, and then those that contain it."""
    found = dict.fromkeys(value for value in values if typed in value.lower())
    return sorted(found, key=lambda value: not value.lower().startswith(typed))[:COMPLETIONS]
