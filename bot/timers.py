"""Ringing the clocks that the rules wind. A clock is a record; the alarms are only an index of them."""

from __future__ import annotations

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from bot.alarms import now
from models.store import direct_key
from rulesets.core import pace
from rulesets.core.records import Changes
from rulesets.core.state import CLOCK
from rulesets.core.table import Origin

if TYPE_CHECKING:
    from bot.client import Turnkeeper

RETRY_DELAY = 300.0


class Timers:
    def __init__(self, bot: Turnkeeper) -> None:
        self.bot = bot

    def follow(self, server: int, changes: Changes) -> None:
        for (game, kind, channel), body in changes.items():
            if kind == CLOCK.name:
                self._set(server, game, channel, CLOCK.decode(body).due if body else 0)

    def _set(self, server: int, game: int, channel: int, due: float) -> None:
        if due:
            self.bot.alarms.set(("clock", server, game, channel), due, partial(self._ring, server, game, channel))
        else:
            self.bot.alarms.cancel(("clock", server, game, channel))

    async def recover(self, started: float) -> None:
        """Rebuild the index from the files, and post what the last run committed but did not show."""
        bot = self.bot
        keys = [key for key in bot.store.servers() if bot.settings.serves(key)]
        for key in [*keys, direct_key(bot.settings.first_shard)]:
            if bot.store.path(key).exists():
                timers, unsent = await asyncio.to_thread(bot.store.survey, key)
                if unsent:
                    bot.spawn(partial(bot.courier.resend, key, started))
                for game, channel, due in timers:
                    # A command may have wound the clock since it was read, and then that alarm stands.
                    bot.alarms.soon(("clock", key, game, channel), due - now(), partial(self._ring, key, game, channel))

    async def _ring(self, server_key: int, game: int, channel: int) -> None:
        if not self.bot.store.path(server_key).exists():
            return
        # If this fails, as on a full disk, it is tried again.
        self._set(server_key, game, channel, now() + RETRY_DELAY)
        async with self.bot.store.open(server_key) as server:
            await server.load(game)
            body = server.shelves[game].get(CLOCK.name, {}).get(channel)
            clock = CLOCK.decode(body) if body else None
            if clock is None or not 0 < clock.due <= now():
                self._set(server_key, game, channel, clock.due if clock else 0)
                return
            table = await self.bot.desk.lay(server, Origin(0, channel, now(), secluded=clock.secluded), game=game)
            done = await self.bot.desk.commit(server, table, pace.ring)
        if table.public:
            await self.bot.courier.post(done)

    async def halt(self, server_key: int, game: int, channel: int) -> None:
        """Stop a channel's deadlines until someone plays there. Nobody is skipped on a reminder they never got."""
        async with self.bot.store.open(server_key) as server:
            table = await self.bot.desk.lay(server, Origin(0, channel, now()), game=game)
            pace.halt(table)
            changes = table.records.changes()
            await server.commit(changes)
        self.follow(server_key, changes)
