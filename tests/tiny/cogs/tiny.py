"""Tiny's one command."""

import discord
from discord import app_commands
from rulesets.tiny import Strike

from bot.cog import Cog, combatants, on_turn, suggest


class Tiny(Cog):
    ruleset = "tiny"

    @app_commands.command()
    @app_commands.describe(target="Who to hit")
    @app_commands.autocomplete(target=suggest(combatants, "tiny"))
    @on_turn
    async def strike(
        self,
        interaction: discord.Interaction,
        target: str,
        say: str | None = None,
        as_: str | None = None,
        queue: bool = False,
    ) -> None:
        """Attack someone"""
        await self.act(interaction, Strike(target), say, as_, queue)
