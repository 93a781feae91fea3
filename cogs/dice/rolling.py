"""Rolls and macros."""

from collections.abc import Callable

import discord
from discord import app_commands

from bot.cog import Cog, Filled, anywhere, controlled, suggest
from bot.controls import Click, handles
from bot.desk import origin_of
from models.journal import Entry
from rulesets.core import macros, rolls
from rulesets.core.post import Option
from rulesets.core.records import encode
from rulesets.core.refusal import Refusal
from rulesets.core.table import Table


def suggested_rolls(table: Table, filled: Filled) -> list[Option]:
    return rolls.suggestions(table, filled.get("dice", ""), filled.get("as"))


def _macros(table: Table, filled: Filled) -> list[str]:
    return macros.names(table, bool(filled.get("game")))


class Rolling(Cog):
    macro = anywhere(app_commands.Group(name="macro", description="Named rolls"))

    @app_commands.command()
    @anywhere
    @app_commands.describe(
        dice="Such as 1d20+5, 4d6k3, a macro or a skill",
        secret="Show it only to you and the GMs",
        as_="Read this character's sheet",
    )
    @app_commands.rename(as_="as")
    @app_commands.autocomplete(dice=suggest(suggested_rolls), as_=suggest(controlled))
    async def roll(
        self, interaction: discord.Interaction, dice: str, secret: bool = False, as_: str | None = None
    ) -> None:
        """Roll dice"""
        await self.play(interaction, lambda table: rolls.roll(table, dice, secret, as_))

    async def _revisit(
        self,
        interaction: discord.Interaction,
        click: Click,
        command: Callable[[Table, Entry], None],
        *,
        mark: bool = False,
    ) -> None:
        """Run a command on the journal entry that a button names. `mark` notes in it that it is revealed."""
        desk = self.bot.desk
        async with self.bot.store.open(desk.server_of(interaction)) as server:
            entry = await server.entry(int(click.args[0]))
            if entry is None or entry.channel != interaction.channel_id or "dice" not in entry.details:
                raise Refusal("That roll is no longer stored. Use `/roll` for a new one.")
            table = await desk.lay(server, origin_of(interaction))
            done = await desk.commit(server, table, lambda table: command(table, entry), interaction.id)
            if mark:
                entry.detail = encode(entry.details | {"revealed": "yes"}).decode()
                await server.rewrite(entry)
        await desk.show(interaction, done)

    @handles("again")
    async def again(self, interaction: discord.Interaction, click: Click) -> None:
        await self._revisit(interaction, click, lambda table, entry: rolls.again(table, entry.user, entry.details))

    @handles("secret")
    async def uncover(self, interaction: discord.Interaction, click: Click) -> None:
        reveal = click.args[1] == "Reveal"
        await self._revisit(
            interaction, click, lambda table, e: rolls.uncover(table, e.user, e.game, e.details, reveal), mark=reveal
        )

    @macro.command()
    @app_commands.describe(name="What you will type in /roll", dice="The roll", game="For everyone in this game (GM)")
    async def save(self, interaction: discord.Interaction, name: str, dice: str, game: bool = False) -> None:
        """Give a roll a name"""
        await self.play(interaction, lambda table: macros.save(table, name, dice, game))

    @macro.command(name="list")
    async def list_macros(self, interaction: discord.Interaction) -> None:
        """List your macros and this game's"""
        await self.play(interaction, macros.show)

    @macro.command()
    @app_commands.describe(name="Which one", game="One of this game's (GM)")
    @app_commands.autocomplete(name=suggest(_macros))
    async def delete(self, interaction: discord.Interaction, name: str, game: bool = False) -> None:
        """Delete a macro"""
        await self.play(interaction, lambda table: macros.delete(table, name, game))
