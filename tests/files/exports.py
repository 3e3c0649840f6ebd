"""Invented exports, in the shape of the real ones."""

import io
import json
import zipfile

import xlsxwriter


def post(text, ts="1706693400.000200", **more):
    return {"type": "message", "user": "U1", "text": text, "ts": ts} | more


SLACK = {
    "channels.json": [{"id": "C1", "name": "general"}, {"id": "C2", "name": "ざつだん"}],
    "groups.json": [{"id": "G1", "name": "staff"}, {"id": "G2", "name": "mpdm-ann--bob-1"}],
    "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
    "users.json": [{"id": "U1", "name": "ann"}],
    "general/2024-02-01.json": [post("second day", "1706779800.000100")],
    "general/2024-01-31.json": [
        post("<@U1> has joined the channel", subtype="channel_join"),
        post("salt &amp; pepper &lt;3"),
        post("", subtype="bot_message"),
    ],
    "ざつだん/2024-01-31.json": [post("こんにちは")],
    "staff/2024-01-31.json": [post("private channel")],
    "D1/2024-01-31.json": [post("a direct message")],
    "mpdm-ann--bob-1/2024-01-31.json": [post("a group's direct message")],
}


def zipped(files, folder=""):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(folder + name, content if isinstance(content, bytes) else json.dumps(content, indent=1))
    return data.getvalue()


def discord(*texts, type="GuildTextChat"):
    messages = [
        {
            "id": str(n),
            "type": "Default",
            "timestamp": "2024-01-31T09:30:00+00:00",
            "content": text,
            "author": {"id": "7"},
        }
        for n, text in enumerate(texts, 100)
    ]
    joined = {"id": "1", "type": "GuildMemberJoin", "content": "Joined the server.", "author": {"id": "7"}}
    channel = {"id": "2", "type": type, "name": "general"}
    return {"guild": {"id": "1"}, "channel": channel, "messages": [joined, *messages], "messageCount": len(texts) + 1}


def telegram(*texts, type="public_supergroup"):
    common = {"date": "2024-01-31T18:30:00", "date_unixtime": "1706693400"}
    joined = {"id": 1, "type": "service", "action": "join_group_by_link", "text": ""} | common
    messages = [
        {"id": n, "type": "message", "from": "Ann", "from_id": "user7", "text": text} | common
        for n, text in enumerate(texts, 2)
    ]
    return {"name": "Town", "type": type, "id": 5, "messages": [joined, *messages]}


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()
