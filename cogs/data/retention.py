"""Noticing when the bot leaves a server, and when it comes back."""

import discord

from bot.cog import Cog
from bot.data.departures import Departures


class Retention(Cog):
    @Cog.listener()
    async def on_shard_ready(self, shard: int) -> None:
        Departures(self.bot).review(shard)

    @Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        Departures(self.bot).removed(guild.id)

    @Cog.listener("on_guild_join")
    @Cog.listener("on_guild_available")
    async def on_return(self, guild: discord.Guild) -> None:
        Departures(self.bot).returned(guild.id)
