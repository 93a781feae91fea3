"""One server's open file, with a write-through cache of its records. Use it only through `Store.open`."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from msgspec.structs import asdict, astuple
from sqlalchemy import ClauseElement, ColumnElement, Executable, bindparam, delete, select, update
from sqlalchemy.dialects.sqlite import dialect, insert
from sqlalchemy.ext.asyncio import AsyncConnection

from models.journal import Entry
from models.tables import JournalEntry, Picture, Record
from rulesets.core.records import SERVER, Changes, Shelf, apply

CACHED_GAMES = 16

_records, _journal, _pictures = (m.metadata.tables[m.__tablename__] for m in (Record, JournalEntry, Picture))
_LOAD = select(_records.c.kind, _records.c.key, _records.c.body).where(_records.c.shelf == bindparam("shelf"))
_put, _new = insert(_records), insert(_journal)


def _sql(statement: ClauseElement) -> str:
    """Compiled once. Sending it with tuples skips the work on each parameter that a turn would otherwise pay for."""
    return str(statement.compile(dialect=dialect()))


_PUT = _sql(_put.on_conflict_do_update(index_elements=["shelf", "kind", "key"], set_={"body": _put.excluded.body}))
_DELETE = _sql(delete(_records).where(*(_records.c[name] == bindparam(name) for name in ("shelf", "kind", "key"))))
# The same statement adds the new entry and marks earlier ones as sent.
_WRITE = _sql(_new.on_conflict_do_update(index_elements=["id"], set_={"message": _new.excluded.message}))
# A mark carries none of its entry, so one that arrives after the entry was deleted cannot bring it back.
_BLANK = astuple(Entry(0, 0, 0, False, 0, 0, "play", "", "{}", "[]", None, None))[1:-1]
_KEEP_PICTURE = _sql(insert(_pictures).on_conflict_do_nothing())


class Server:
    def __init__(self, key: int, connection: AsyncConnection) -> None:
        self.key = key
        self.connection = connection
        self.shelves: dict[int, Shelf] = {}
        self.sent: list[Entry] = []
        """Entries that Discord has accepted, whose marks ride on the next commit."""
        self.spoiled = False
        """A write failed, so the cache is not to be trusted. The store closes it."""

    async def load(self, *games: int) -> None:
        """Have these games' records, and the server's own, in `shelves`."""
        for game in (SERVER, *games):
            shelf = self.shelves.pop(game, None)
            if shelf is None:
                shelf = {}
                for kind, key, body in await self.connection.execute(_LOAD, {"shelf": game}):
                    shelf.setdefault(kind, {})[key] = body.encode()
            self.shelves[game] = shelf
        for game in list(self.shelves)[: -max(CACHED_GAMES, len(games) + 1)]:
            if game != SERVER:
                del self.shelves[game]

    async def commit(
        self,
        changes: Changes,
        entries: Sequence[Entry] = (),
        pictures: Mapping[str, bytes] | None = None,
        also: Sequence[Executable] = (),
    ) -> None:
        """Write all of it in one transaction, or none of it."""
        marks = len(self.sent)
        batches: list[tuple[str, list[tuple[Any, ...]]]] = [
            (_WRITE, [*((entry.id, *_BLANK, entry.message) for entry in self.sent), *map(astuple, entries)]),
            (_PUT, [(*address, body.decode()) for address, body in changes.items() if body is not None]),
            (_DELETE, [address for address, body in changes.items() if body is None]),
            (_KEEP_PICTURE, list((pictures or {}).items())),
        ]
        try:
            for sql, rows in batches:
                if rows:
                    await self.connection.exec_driver_sql(sql, rows)
            for statement in also:
                await self.connection.execute(statement)
            await self.connection.commit()
        except BaseException:
            self.spoiled = True
            raise
        del self.sent[:marks]
        apply(self.shelves, {address: body for address, body in changes.items() if address[0] in self.shelves})

    async def flush(self) -> None:
        if self.sent:
            await self.commit({})

    async def entries(self, *where: ColumnElement[bool], newest_first: bool = False, limit: int) -> list[Entry]:
        await self.flush()
        order = _journal.c.id.desc() if newest_first else _journal.c.id
        rows = await self.connection.execute(select(_journal).where(*where).order_by(order).limit(limit))
        return [Entry(*row) for row in rows]

    async def entry(self, entry_id: int) -> Entry | None:
        return next(iter(await self.entries(_journal.c.id == entry_id, limit=1)), None)

    async def unsent(self, before: float) -> list[Entry]:
        return await self.entries(_journal.c.message.is_(None), _journal.c.at <= before, limit=200)

    async def rewrite(self, entry: Entry) -> None:
        await self.commit({}, also=[update(_journal).where(_journal.c.id == entry.id).values(asdict(entry))])

    async def pictures(self, digests: Collection[str]) -> dict[str, bytes]:
        if not digests:
            return {}
        rows = await self.connection.execute(select(_pictures).where(_pictures.c.digest.in_(digests)))
        return {row.digest: row.data for row in rows}
