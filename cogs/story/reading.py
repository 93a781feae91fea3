"""`/recap` and `/game transcript`. Both answer privately."""

from __future__ import annotations

from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.cog import Cog, subcommand
from bot.controls import Click, handles
from bot.desk import origin_of
from bot.reply import Reply
from bot.story import recap
from bot.story.scribe import Scribe

if TYPE_CHECKING:
    from bot.client import Turnkeeper


class Reading(Cog):
    def __init__(self, bot: Turnkeeper) -> None:
        super().__init__(bot)
        self.scribe = Scribe(bot)

    @app_commands.command(name="recap")
    @app_commands.describe(since="Go back this far instead, such as 3 days")
    async def catch_up(self, interaction: discord.Interaction, since: str | None = None) -> None:
        """Catch up on what has happened since your last post"""
        async with self.bot.store.open(self.bot.desk.server_of(interaction)) as server:
            table = await self.bot.desk.lay(server, origin_of(interaction), ended=True)
            post = await recap.opening(server, table, since)
        await Reply.to(interaction).post(post, private=True)

    @handles("recap")
    async def turn_page(self, interaction: discord.Interaction, click: Click) -> None:
        game, way, mark = click.args
        async with self.bot.store.open(self.bot.desk.server_of(interaction)) as server:
            table = await self.bot.desk.lay(server, origin_of(interaction), game=int(game))
            post = await recap.page(server, table, way, int(mark))
        await Reply.to(interaction).post(post, private=True)

    @subcommand("game", "transcript")
    async def transcript(self, interaction: discord.Interaction) -> None:
        """Get the story so far as Markdown and as a web page"""
        await self.scribe.send(interaction)
