"""The one write path: lock, load, let the rules decide, commit with a journal entry, and then show the result."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

import discord
from sqlalchemy.exc import IntegrityError

from bot.alarms import now
from bot.reply import FAILURES, Reply
from models.journal import NOTHING_TO_SEND, Entry
from models.server import Server
from models.store import direct_key
from rulesets.core import games, step
from rulesets.core.records import encode
from rulesets.core.table import Origin, Table

if TYPE_CHECKING:
    from bot.client import Turnkeeper

log = logging.getLogger(__name__)

R = TypeVar("R")
Command = Callable[[Table], R]


class Repeated(Exception):
    """This interaction has been applied already."""


@dataclass(slots=True)
class Done(Generic[R]):
    """A command that is on disk and has yet to be shown."""

    server: int
    table: Table
    result: R
    entry: Entry | None
    portraits: Mapping[str, bytes]


def origin_of(interaction: discord.Interaction) -> Origin:
    channel = interaction.channel
    thread = channel if isinstance(channel, discord.Thread) else None
    return Origin(
        user=interaction.user.id,
        channel=interaction.channel_id or 0,
        now=now(),
        parent=thread.parent_id if thread else 0,
        manager=interaction.permissions.manage_guild,
        secluded=thread is not None and thread.is_private(),
    )


class Desk:
    def __init__(self, bot: Turnkeeper) -> None:
        self.bot = bot

    def server_of(self, interaction: discord.Interaction) -> int:
        """The key of the file for an interaction. A server that the bot has not joined gets none of its own."""
        guild = interaction.guild_id
        if guild and (self.bot.get_guild(guild) or interaction.is_guild_integration()):
            return guild
        return direct_key(self.bot.settings.first_shard)

    async def play(
        self,
        interaction: discord.Interaction,
        command: Command[R],
        *,
        ended: bool = False,
        game: int | None = None,
        pictures: Mapping[str, bytes] | None = None,
    ) -> R:
        """Run a command on the channel's game, or on `game`, and show its result.

        With `ended`, a channel's last game will do if it has no live one.
        """
        done = await self.apply(interaction, command, ended=ended, game=game, pictures=pictures)
        await self.show(interaction, done)
        return done.result

    async def apply(
        self,
        interaction: discord.Interaction,
        command: Command[R],
        *,
        ended: bool = False,
        game: int | None = None,
        pictures: Mapping[str, bytes] | None = None,
    ) -> Done[R]:
        async with self.bot.store.open(self.server_of(interaction)) as server:
            table = await self.lay(server, origin_of(interaction), game=game, ended=ended)
            return await self.commit(server, table, command, interaction.id, pictures)

    async def read(self, interaction: discord.Interaction, look: Command[R], *, ended: bool = False) -> R:
        """Look at the table. Nothing is stored or shown."""
        async with self.bot.store.open(self.server_of(interaction)) as server:
            return look(await self.lay(server, origin_of(interaction), ended=ended))

    async def lay(self, server: Server, origin: Origin, *, game: int | None = None, ended: bool = False) -> Table:
        await server.load()
        if game is None:
            game = games.locate(server.shelves, origin.channel, origin.parent, ended=ended)
        await server.load(game)
        return Table(server.shelves, game, origin, self.bot.chance)

    async def commit(
        self,
        server: Server,
        table: Table,
        command: Command[R],
        interaction: int | None = None,
        pictures: Mapping[str, bytes] | None = None,
    ) -> Done[R]:
        outcome = step.run(table, command)
        entry = None
        if outcome.journalled:
            origin = table.origin
            entry = Entry(
                id=table.entry,
                game=table.records.game,
                channel=origin.channel,
                secluded=origin.secluded,
                user=origin.user,
                at=origin.now,
                kind=table.kind,
                text=outcome.text,
                detail=encode(table.detail).decode(),
                dice=encode(table.dice.log).decode(),
                interaction=interaction,
                message=None if table.public else NOTHING_TO_SEND,
            )
        if entry or outcome.changes:
            try:
                await server.commit(outcome.changes, [entry] if entry else [], pictures)
            except IntegrityError as error:
                raise Repeated from error
            self.bot.timers.follow(server.key, outcome.changes)
            self.bot.trackers.follow(server.key, table, outcome)
        digests = {card.portrait for post in (table.public, table.private) for card in post.cards if card.portrait}
        return Done(server.key, table, outcome.result, entry, await server.pictures(digests))

    async def show(self, interaction: discord.Interaction, done: Done[R]) -> None:
        reply, table = Reply.to(interaction), done.table
        interaction.extras["applied"] = done.entry is not None
        if table.form:
            await reply.form(table.form)
        if table.public:
            try:
                message = await reply.post(table.public, private=False, portraits=done.portraits)
            except FAILURES as error:
                if done.entry is None:
                    raise
                log.warning("Could not answer interaction %s (%s); posting to the channel", interaction.id, error)
                await self.bot.courier.post(done, repeat=not isinstance(error, discord.NotFound))
                # Without an answer Discord says that the command failed, and the asker would give it again.
                with suppress(*FAILURES):
                    await reply.whisper("That was saved, but Discord had trouble showing it. `/recap` has the result.")
                return
            self.bot.courier.delivered(done, message)
        if table.private:
            await reply.post(table.private, private=True, portraits=done.portraits)
        if not reply.answered:
            await reply.whisper("Done.")
