"""Questions to the journal. Who may be shown an entry is decided here, once."""

from collections.abc import AsyncIterator

from sqlalchemy import ColumnElement, or_

from bot.story.speech import SAY, STORY
from models.journal import Entry
from models.server import Server
from models.store import Store
from models.tables import JournalEntry as Row
from rulesets.core.table import Table

PAGE = 100
PARTS = "messages"
"""The key in an entry's detail for its messages' ids, when it has several."""


def _told(table: Table) -> list[ColumnElement[bool]]:
    """The story as it may be shown where the table is. A private thread's part is shown only in that thread."""
    visible = or_(~Row.secluded, Row.channel == table.channel)
    return [Row.game == table.game.id, Row.text != "", Row.kind != "reminder", visible]


async def after(server: Server, table: Table, entry: int, limit: int) -> list[Entry]:
    return await server.entries(*_told(table), Row.id > entry, limit=limit)


async def before(server: Server, table: Table, entry: int | None, limit: int) -> list[Entry]:
    """Newest first. With None, from the journal's end."""
    bound = [] if entry is None else [Row.id < entry]
    return await server.entries(*_told(table), *bound, newest_first=True, limit=limit)


async def pages(store: Store, key: int, table: Table) -> AsyncIterator[list[Entry]]:
    """The whole story, oldest first. Other commands get the server's file between pages."""
    last = 0
    while True:
        async with store.open(key) as server:
            page = await after(server, table, last, PAGE)
        if not page:
            return
        last = page[-1].id
        yield page


async def last_by_asker(server: Server, table: Table) -> Entry | None:
    """The last that they wrote. An added post is journalled later than that, so it need not be the last entry."""
    own = await server.entries(*_told(table), Row.user == table.user, newest_first=True, limit=PAGE)
    return max(own, key=lambda entry: entry.at, default=None)


async def last_until(server: Server, table: Table, moment: float) -> int:
    """The id that the journal had reached at a time. Times have no index, but they grow with ids, so it bisects."""
    latest = await before(server, table, None, 1)
    low, high = 0, latest[0].id if latest else 0
    while low < high:
        middle = (low + high) // 2
        found = await server.entries(*_told(table), Row.kind != STORY, Row.id > middle, Row.id <= high, limit=1)
        if found and found[0].at <= moment:
            low = found[0].id
        else:
            high = middle
    return low


def messages_of(entry: Entry) -> list[int]:
    parts = entry.details.get(PARTS, "").split()
    return [int(part) for part in parts if part.isdecimal()] or [entry.message or 0]


async def said(server: Server, channel: int, message: int) -> Entry | None:
    """The `/say` post that a message is part of."""
    # Ids grow with time, so it starts at this message or shortly before. An imported entry has no interaction.
    here = [Row.channel == channel, Row.kind == SAY, Row.interaction.is_not(None), Row.message.between(1, message)]
    near = await server.entries(*here, newest_first=True, limit=10)
    return next((entry for entry in near if message in messages_of(entry)), None)


async def added(server: Server, author: int, message: int) -> Entry | None:
    """The entry that "Add to story" made of a message."""
    found = await server.entries(Row.user == author, Row.kind == STORY, Row.message == message, limit=1)
    return next(iter(found), None)
