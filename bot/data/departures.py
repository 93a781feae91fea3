"""Deleting a server's file 30 days after the bot was removed from it.

The day of removal is kept in a file beside the server's, so one that cannot be opened is deleted on time too.
"""

from __future__ import annotations

import logging
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import discord

from bot.alarms import now
from bot.reply import FAILURES
from models.store import Store
from rulesets.core.durations import DAY

if TYPE_CHECKING:
    from bot.client import Turnkeeper

log = logging.getLogger(__name__)

GRACE_DAYS = 30
_UNKNOWN_GUILD, _MISSING_ACCESS = 10004, 50001


def note_of(store: Store, server: int) -> Path:
    return store.folder / f"{store.path(server).name}.removed"


class Departures:
    def __init__(self, bot: Turnkeeper) -> None:
        self.bot = bot

    def review(self, shard: int) -> None:
        """Catch up on what happened while offline. Discord lists a server that is having an outage, too."""
        for server in self.bot.store.servers():
            if (server >> 22) % (self.bot.shard_count or 1) == shard:
                (self.returned if self.bot.get_guild(server) else self.removed)(server)

    def returned(self, server: int) -> None:
        note_of(self.bot.store, server).unlink(missing_ok=True)
        self.bot.alarms.cancel(("departure", server))

    def removed(self, server: int) -> None:
        if not self.bot.store.path(server).exists():
            return
        note = note_of(self.bot.store, server)
        try:
            since = int(note.read_bytes())
        except (FileNotFoundError, ValueError):
            since = int(now())
            note.touch(mode=0o600)
            note.write_bytes(b"%d" % since)
            log.info("The bot is no longer in server %s; its data is deleted in %s days", server, GRACE_DAYS)
        self._plan(server, since + GRACE_DAYS * DAY)

    def _plan(self, server: int, due: float) -> None:
        self.bot.alarms.set(("departure", server), due, partial(self._expire, server))

    async def _expire(self, server: int) -> None:
        """Only Discord's own word that the bot is not there deletes anything. Any doubt means another day."""
        self._plan(server, now() + DAY)
        try:
            await self.bot.http.get_guild(server, with_counts=False)
        except FAILURES as error:
            if not isinstance(error, discord.HTTPException) or error.code not in (_UNKNOWN_GUILD, _MISSING_ACCESS):
                log.warning("Cannot tell whether the bot is in server %s (%s); its data is kept", server, error)
                return
            # An invitation that came meanwhile has taken the note away.
            if note_of(self.bot.store, server).exists():
                await self.bot.store.erase(server)
                log.info("Deleted the data of server %s", server)
        self.returned(server)
