"""Posting without an interaction: timers' results, and results that were committed but never shown."""

from __future__ import annotations

import logging
from functools import partial
from typing import TYPE_CHECKING, Any

import discord

from bot import permissions
from bot.alarms import now
from bot.desk import Done
from bot.reply import FAILURES, fit
from models.journal import NOTHING_TO_SEND, Entry
from rulesets.core import members, rolls, waits
from rulesets.core.post import Post
from rulesets.core.table import Origin

if TYPE_CHECKING:
    from bot.client import Turnkeeper

log = logging.getLogger(__name__)

MARK_DELAY = 2.0
RETRY_DELAY = 60.0
REPEAT = "-# This may be a repeat: the bot could not tell whether it was shown."


class Courier:
    def __init__(self, bot: Turnkeeper) -> None:
        self.bot = bot

    def delivered(self, done: Done[Any], message: int) -> None:
        if done.entry:
            self._mark(done.server, done.entry, message)
        table = done.table
        for user in dict.fromkeys(table.public.pings):
            if user != table.user and members.wants_dms(table, user):
                link = f"https://discord.com/channels/{done.server}/{table.channel}/{message}"
                self.bot.spawn(partial(self._nudge, user, link))

    def _mark(self, server: int, entry: Entry, message: int) -> None:
        self.bot.store.mark_sent(server, entry, message)
        self.bot.alarms.soon(("marks", server), MARK_DELAY, partial(self.bot.store.flush, server))

    async def _nudge(self, user: int, link: str) -> None:
        try:
            channel = await self.bot.create_dm(discord.Object(user))
            await channel.send(f"A game is waiting for you: {link}\n-# `/notify` in that server turns these off.")
        except FAILURES as error:
            log.info("Could not send a DM to %s: %s", user, error)

    def granted(self, server: int, channel_id: int) -> discord.Permissions:
        """The bot's permissions in a channel. An archived thread is not cached, so there it just tries."""
        guild = self.bot.get_guild(server)
        channel = guild and guild.get_channel_or_thread(channel_id)
        return channel.permissions_for(guild.me) if guild and guild.me and channel else permissions.NEEDED

    async def post(self, done: Done[Any], *, repeat: bool = False) -> None:
        """Show a committed result in its channel."""
        if repeat:
            done.table.public.lines.insert(0, REPEAT)
        entry = done.entry
        assert entry is not None
        if (message := await self._send(done.server, entry, done.table.public)) is not None:
            self.delivered(done, message)

    async def _send(self, server: int, entry: Entry, post: Post) -> int | None:
        # By id, because an archived thread is not in the cache. Posting brings it back.
        channel = self.bot.get_partial_messageable(entry.channel)
        try:
            sent = [
                await channel.send(**message.arguments(), nonce=f"{entry.id}-{number}-{entry.channel % 10**6}")
                for number, message in enumerate(await fit(post, self.granted(server, entry.channel)))
            ]
        except FAILURES as error:
            if isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429:
                log.warning("Cannot post in channel %s of server %s: %s", entry.channel, server, error)
                self._mark(server, entry, NOTHING_TO_SEND)
                if entry.game:
                    await self.bot.timers.halt(server, entry.game, entry.channel)
            else:
                log.warning("Discord did not take a post for channel %s (%s); trying again", entry.channel, error)
                self.bot.alarms.soon(("unsent", server), RETRY_DELAY, partial(self.resend, server))
            return None
        return sent[0].id

    async def resend(self, server_key: int, before: float | None = None) -> None:
        """Post what is still unsent. The last for each channel says who is awaited now."""
        async with self.bot.store.open(server_key) as server:
            entries = await server.unsent(now() - RETRY_DELAY / 2 if before is None else before)
            posts = [
                Post([REPEAT, entry.text], rows=[rolls.secret_buttons(entry.id)] if entry.kind == "secret" else [])
                for entry in entries
            ]
            for entry, post in {e.channel: (e, p) for e, p in zip(entries, posts, strict=True) if e.game}.values():
                table = await self.bot.desk.lay(server, Origin(0, entry.channel, now()), game=entry.game)
                current = [] if table.game.ended else waits.current(table)
                waits.show(table, post, current)
                post.pings = [user for wait in current for user in wait.users]
        for entry, post in zip(entries, posts, strict=True):
            if (message := await self._send(server_key, entry, post)) is not None:
                self._mark(server_key, entry, message)
        if entries:
            self.bot.alarms.soon(("unsent", server_key), RETRY_DELAY, partial(self.resend, server_key))
