"""What any member can do: ask for help, report, appeal, and be forgotten."""

from ingo_bot.cards import Card, Reply
from ingo_bot.cases.docket import Docket
from ingo_bot.cases.intake import tidy
from ingo_bot.cases.screening import draft_report
from ingo_bot.clock import MINUTE
from ingo_bot.commands.command import Call, Parameter, command
from ingo_bot.erasure import finish_forgetting, forget_some_cases
from ingo_bot.errors import Refusal
from ingo_bot.events import Post
from ingo_bot.store.records import Records

REPORTS, REPORT_SECONDS = 10, 10 * MINUTE
HELP_LINES = 18


@command("appeal", Parameter("reason", most=900), access="anyone")
async def appeal(call: Call, reason: str = "", case: int | None = None) -> Reply:
    def lodge(records: Records) -> None:
        docket = Docket(records, call.community.config)
        found = docket.find(case) if case else next((c for c in records.cases.against(call.user) if c.actions), None)
        if not found:
            raise Refusal("nothing_to_appeal")
        docket.appeal(found, call.user, reason)

    await call.write(lodge)
    return call.done("appeal.sent" if reason else "appeal.sent_bare")


@command("forget-me", access="anyone")
async def forget_me(call: Call) -> Reply:
    community, store = call.community, call.community.store
    call.bot.intake.windows.forget(community.id, call.user)
    await call.bot.intake.flush()
    count = await store.erase(community.id, lambda records: forget_some_cases(records, call.user))
    chunks = await call.read(lambda records: records.messages.written_by(call.user))
    while chunks:  # a chunk that has expired meanwhile ends one erasure, but not the work
        count += await store.erase(community.id, lambda records: records.messages.erase(chunks.pop()) if chunks else 0)
    await call.write(lambda records: finish_forgetting(records, call.user, learning=community.learning))
    await store.scrub()
    return call.done("forgotten", count=count)


@command("help", access="anyone")
async def help(call: Call) -> Reply:
    say = call.say
    allowed = [command for command in call.bot.commands.values() if call.may(command.access)]
    lines = [f"{command.usage}\n    {command.signature.help[say.language]}" for command in allowed]
    texts = ["\n".join(lines[at : at + HELP_LINES]) for at in range(0, len(lines), HELP_LINES)]
    stored = say(
        "about.collecting" if call.community.learning else "about.cases", days=call.community.settings.retention_days
    )
    return Reply((Card("ingo", f"{say('about.text')}\n{stored}"), *(Card(text=text) for text in texts)))


async def report(call: Call, post: Post) -> Reply:
    if post.community != call.community.id:
        raise Refusal("no_case")
    key, now = (post.community, call.user), call.community.store.now()
    recent = [time for time in call.bot.reports.get(key, ()) if time > now - REPORT_SECONDS]
    if len(recent) >= REPORTS and not call.may("moderator"):
        raise Refusal("too_many_reports")
    call.bot.reports.put(key, [*recent, now])
    await call.bot.intake.file(call.community, post, draft_report(call.community, tidy(post), call.user))
    return call.done("reported")
