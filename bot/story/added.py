"""Adding ordinary chat to the story. The bot can read a message only when it is handed one."""

from __future__ import annotations

from typing import TYPE_CHECKING

import discord
from msgspec.structs import replace

from bot.desk import origin_of
from bot.story import journal
from bot.story.speech import STORY, quoted
from rulesets.core.refusal import Refusal
from rulesets.core.table import Table
from rulesets.core.text import STORY_LIMIT, clean_text, mention

if TYPE_CHECKING:
    from bot.client import Turnkeeper


def need_author_or_gm(table: Table, author: int, deed: str) -> None:
    if table.user != author and not table.is_gm:
        writer = f"{mention(author)}, who wrote it, or " if author else ""
        raise Refusal(f"Only {writer}a GM can {deed}.")


def _lines(table: Table, author: int, text: str) -> list[str]:
    character = table.cast.active(author)
    return [f"📝 {character.bold if character else mention(author)}", *quoted(text)]


async def add(bot: Turnkeeper, interaction: discord.Interaction, message: discord.Message) -> str:
    if message.author.bot or message.is_system():
        raise Refusal("Only a person's own message can be added. Results and `/say` posts are in the story already.")
    text = clean_text(message.content, STORY_LIMIT, "message")
    if not text:
        raise Refusal("That message has no text, and the story keeps no pictures or files.")
    author, origin = message.author.id, origin_of(interaction)

    def command(table: Table) -> None:
        table.kind = STORY
        table.tell(*_lines(table, author, text))

    async with bot.store.open(bot.desk.server_of(interaction)) as server:
        table = await bot.desk.lay(server, origin)
        _ = table.game
        need_author_or_gm(table, author, "add it to the story")
        if entry := await journal.added(server, message.channel.id, message.id):
            # It stays under the name that it was added with.
            lines = [entry.text.partition("\n")[0], *quoted(text)] if entry.text else _lines(table, author, text)
            await server.rewrite(replace(entry, text="\n".join(lines)))
            return "The story now has that message as it stands."
        # The entry is its author's, whoever adds it, so that it goes when they delete their data.
        theirs = await bot.desk.lay(server, replace(origin, user=author, now=message.created_at.timestamp()))
        bot.courier.delivered(await bot.desk.commit(server, theirs, command, interaction.id), message.id)
    await bot.store.flush(server.key)
    return "Added to the story. Recaps and transcripts will have it."


async def remove(bot: Turnkeeper, interaction: discord.Interaction, message: discord.Message) -> str:
    async with bot.store.open(bot.desk.server_of(interaction)) as server:
        entry = await journal.added(server, message.channel.id, message.id)
        if entry is None or not entry.text:
            raise Refusal("That message is not in the story, and is not a `/say` post, so there is nothing to delete.")
        table = await bot.desk.lay(server, origin_of(interaction), game=entry.game)
        need_author_or_gm(table, entry.user, "take it out of the story")
        await server.rewrite(replace(entry, text=""))
    return "Taken out of the story. The message itself stays in the channel."
