"""Questions to the journal. Who may be shown an entry is decided here, once."""

from collections.abc import AsyncIterator

from sqlalchemy import ColumnElement, or_, select, text

from bot.story.speech import SAY, STORY
from models.journal import Entry
from models.server import Server
from models.store import Store
from models.tables import IS_POST
from models.tables import JournalEntry as Row
from rulesets.core.table import Table

PAGE = 100
PARTS = "messages"
"""The key in an entry's detail for its messages' ids, when it has several."""

# Times have no index, which every turn would pay for, but they grow with ids, so this bisects. Added chat is the
# exception: it keeps the time at which it was written, so the last line looks past the bisection's answer for it.
_LAST_UNTIL = text("""
    WITH RECURSIVE search(low, step) AS (
        SELECT 0, 1 << 40
        UNION ALL
        SELECT coalesce((
            SELECT CASE WHEN at <= :moment THEN id END FROM journal
            WHERE game = :game AND id >= low + step AND kind != 'story' ORDER BY id LIMIT 1
        ), low), step / 2
        FROM search WHERE step > 0
    )
    SELECT coalesce(
        (SELECT id - 1 FROM journal WHERE game = :game AND id > (SELECT max(low) FROM search) AND at > :moment
         ORDER BY id LIMIT 1),
        (SELECT max(id) FROM journal WHERE game = :game), 0
    )
""")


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


def pages(store: Store, key: int, table: Table) -> AsyncIterator[list[Entry]]:
    """The whole story, oldest first."""
    return store.pages(key, *_told(table), size=PAGE)


async def last_by_asker(server: Server, table: Table) -> Entry | None:
    """The last that they wrote. An added post is journalled later than that, so it need not be the last entry."""
    own = select(Row.id, Row.at).where(*_told(table), Row.user == table.user).order_by(Row.id.desc()).limit(PAGE)
    recent = own.subquery()
    newest = select(recent.c.id).order_by(recent.c.at.desc(), recent.c.id.desc()).limit(1).scalar_subquery()
    return next(iter(await server.entries(Row.id == newest, limit=1)), None)


async def last_until(server: Server, table: Table, moment: float) -> int:
    """The id just before the first entry that is later than a time."""
    found: int = await server.connection.scalar(_LAST_UNTIL, {"game": table.game.id, "moment": moment})
    return found


def messages_of(entry: Entry) -> list[int]:
    parts = entry.details.get(PARTS, "").split()
    return [int(part) for part in parts if part.isdecimal()] or [entry.message or 0]


async def said(server: Server, channel: int, message: int) -> Entry | None:
    """The `/say` post that a message is part of."""
    # Ids grow with time, so it starts at this message or shortly before. An imported entry has no interaction.
    here = [Row.channel == channel, Row.kind == SAY, Row.interaction.is_not(None), Row.message.between(1, message)]
    nearest = select(Row.id).where(IS_POST, *here).order_by(Row.message.desc()).limit(10)
    near = await server.entries(Row.id.in_(nearest), newest_first=True, limit=10)
    return next((entry for entry in near if message in messages_of(entry)), None)


async def added(server: Server, channel: int, message: int) -> Entry | None:
    """The entry that "Add to story" made of a message."""
    made = select(Row.id).where(IS_POST, Row.channel == channel, Row.message == message, Row.kind == STORY)
    return next(iter(await server.entries(Row.id.in_(made), limit=1)), None)
