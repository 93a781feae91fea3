"""Characters and games as files."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import discord
from discord import app_commands

from bot.cog import Cog, controlled, subcommand, suggest
from bot.data import character_files, delivery, game_files, packing, transfer
from rulesets.core.refusal import Refusal
from rulesets.core.text import count, plain

File = discord.Attachment
_FURTHER = {f"file{number}": f"File {number}, if the export has several" for number in range(2, packing.FILES + 1)}


@contextmanager
def _vetting() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"Nothing was imported. {refusal}") from None


def _describe(export: transfer.Export) -> str:
    lines = [
        f"📦 **{plain(export.name)}**, with {count(export.entries, 'journal entry', 'journal entries')}. "
        "`/game import` starts it again in any channel.",
        "-# It holds hidden NPCs, everyone's notes and secret rolls, so keep it from the players.",
    ]
    if export.unseen:
        lines.append(f"-# Left out: {count(export.unseen, 'private thread')} that you are not in.")
    if len(export.files) > packing.FILES:
        lines.append(f"An import takes up to {packing.FILES} files. To move it, export it with `journal:False`.")
    elif len(export.files) > 1:
        lines.append(f"It comes in {len(export.files)} files, and an import needs them all.")
    return "\n".join(lines)


class Files(Cog):
    @subcommand("character", "export")
    @app_commands.describe(character="Whose; otherwise your own")
    @app_commands.autocomplete(character=suggest(controlled))
    async def export_character(self, interaction: discord.Interaction, character: str | None = None) -> None:
        """Get a character as a file"""
        delivery.need_attachments(interaction)
        desk = self.bot.desk
        rules, who = await desk.read(interaction, lambda table: character_files.choose(table, character), ended=True)
        async with self.bot.store.open(desk.server_of(interaction)) as server:
            portrait = (await server.pictures([who.portrait])).get(who.portrait)
        text = f"📦 {who.bold}, notes included. `/character import` brings them into any game of {rules.title}."
        await delivery.send(interaction, text, [character_files.write(rules, who, portrait)])

    @subcommand("character", "import")
    @app_commands.describe(file="From /character export", name="A new name for them")
    async def import_character(self, interaction: discord.Interaction, file: File, name: str | None = None) -> None:
        """Bring a character into this game from a file"""
        await self.bot.desk.read(interaction, lambda table: table.rules)
        (upload,) = await delivery.fetch([file], character_files.BYTES)
        with _vetting():
            arrival = await asyncio.to_thread(character_files.read, upload.data)
        await self.bot.desk.play(
            interaction, lambda table: character_files.bring(table, arrival, name), pictures=arrival.pictures
        )

    @subcommand("game", "export")
    @app_commands.describe(journal="Include everything that has been played (the default)")
    async def export_game(self, interaction: discord.Interaction, journal: bool = True) -> None:
        """Get this game as a file (GM)"""
        delivery.need_attachments(interaction)
        async with delivery.turn(self.bot.desk.server_of(interaction)):
            export = await transfer.export(self.bot, interaction, journal)
        await delivery.send(interaction, _describe(export), export.files)

    @subcommand("game", "import")
    @app_commands.describe(file="From /game export", **_FURTHER)
    async def import_game(
        self,
        interaction: discord.Interaction,
        file: File,
        file2: File | None = None,
        file3: File | None = None,
        file4: File | None = None,
        file5: File | None = None,
        file6: File | None = None,
        file7: File | None = None,
        file8: File | None = None,
        file9: File | None = None,
        file10: File | None = None,
    ) -> None:
        """Start a game here from a file, with you as its GM"""
        given = [one for one in (file, file2, file3, file4, file5, file6, file7, file8, file9, file10) if one]
        desk = self.bot.desk
        async with delivery.turn(desk.server_of(interaction)):
            last_id = await desk.read(interaction, transfer.last_id)
            uploads = await delivery.fetch(given, packing.FILE_BYTES)
            with _vetting():
                arrival = await asyncio.to_thread(game_files.read, uploads, interaction.channel_id or 0, last_id)
            done = await transfer.bring(self.bot, interaction, arrival, uploads)
        await desk.show(interaction, done)
