"""The filter with no bot, database or token."""

from ingo_filter import Filter, Message, Mode, Term

filter = Filter([Term("free nitro", "scam"), Term("no free nitro", mode=Mode.ALLOW)])

text = "Click for FREE N1TRO"
for found in filter.check(text).evidence:
    print(found.category, found.term, "as", text[found.start : found.end])

print(filter.mask(text))
print(filter.check("there is no free nitro").flagged)

chat = [
    Message("野菜 手押し 都内", user="ann", channel="market"),
    Message("野菜を切ってカレーを作った", user="bob", channel="cooking"),
]
print([message.user for message, verdict in filter.scan(chat) if verdict.flagged])
