"""A copy of what one file holds about one person."""

import asyncio

import msgspec
from sqlalchemy import select

from bot.alarms import now
from bot.data import history, packing, pictures, reading
from bot.data.transfer import header
from bot.layout import Upload
from models.journal import Entry
from models.store import Store
from models.tables import JournalEntry
from rulesets.core import games
from rulesets.core.members import MEMBER
from rulesets.core.records import SERVER, Shelf, encode
from rulesets.core.state import Game


def _in_game(game: Game, shelf: Shelf, user: int) -> list[dict[str, object]]:
    """The records are read as plain JSON, so a game that this version cannot play is covered too."""
    found = [(kind, msgspec.json.decode(bodies[user])) for kind, bodies in shelf.items() if user in bodies]
    if user in game.gms:
        found.append(("gm", True))
    mine = set()
    for key, body in shelf.get("character", {}).items():
        if (character := msgspec.json.decode(body)).get("owner") == user:
            found.append(("character", character))
            mine.add(key)
    for key, body in shelf.get("plan", {}).items():
        plan = msgspec.json.decode(body)
        if key in mine:
            found.append(("plan", plan))
        elif (plan.get("queued") or {}).get("by") == user:
            found.append(("queued", plan["queued"]))
    return [{"game": game.name, "channel": game.channel, "kind": kind, "value": value} for kind, value in found]


def _line(entry: Entry) -> bytes:
    line = history.to_line(entry)
    # One command can roll for a hidden NPC too. The dice that its author may know are in its text or its result.
    line.dice = []
    line.detail = {key: value for key, value in line.detail.items() if line.kind in ("roll", "secret")}
    return encode(line)


async def export(store: Store, key: int, user: int, limit: int) -> list[Upload]:
    async with store.open(key) as server:
        await server.load()
        member = server.shelves[SERVER].get(MEMBER.name, {}).get(user, b"{}")
        stored = games.stored(server.shelves)
        played = list(await server.connection.scalars(select(JournalEntry.game).filter_by(user=user).distinct()))
    head = header(reading.PERSON, now()) | {"user": user, "preferences": msgspec.json.decode(member)}
    packer = packing.Packer("my-turnkeeper-data", head, limit)
    digests = []
    for game in stored:
        async with store.open(key) as server:
            await server.load(game.id)
            shelf = {kind: dict(bodies) for kind, bodies in server.shelves[game.id].items()}
        records = await asyncio.to_thread(_in_game, game, shelf, user)
        await asyncio.to_thread(packer.add, "records", map(packing.pretty, records))
        digests += [value.get("portrait", "") for record in records if isinstance(value := record["value"], dict)]
    await pictures.pack(store, key, digests, packer)
    for game_id in played:
        async for page in history.pages(store, key, JournalEntry.user == user, JournalEntry.game == game_id):
            await asyncio.to_thread(packer.add, "journal", map(_line, page))
    return await asyncio.to_thread(packer.finish)
