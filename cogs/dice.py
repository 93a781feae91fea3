"""Dice."""

import discord
from discord import app_commands

from bot.cog import Cog
from rulesets.core.dice import roll_one
from rulesets.core.text import mention


class Dice(Cog):
    @app_commands.command()
    @app_commands.describe(dice="Such as 1d20+5")
    async def roll(self, interaction: discord.Interaction, dice: str) -> None:
        """Roll dice"""
        await self.play(interaction, lambda t: t.tell(f"{mention(t.user)} rolls {roll_one(dice, t.dice).text}"))
