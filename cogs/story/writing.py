"""`/say`, and the commands in a message's Apps menu."""

from __future__ import annotations

from typing import TYPE_CHECKING

import discord
from discord import app_commands

from bot.cog import Cog, controlled, suggest
from bot.controls import Click, handles
from bot.desk import origin_of
from bot.reply import Reply
from bot.story import added, speech
from bot.story.posts import Posts, need_author, need_voice
from bot.story.speech import Speech
from models.journal import Entry
from rulesets.core.actions import NARRATION, OPEN_FORM
from rulesets.core.post import Form, Input, route
from rulesets.core.table import Table
from rulesets.core.text import NAME_LIMIT, mention, plain, quote, relative

if TYPE_CHECKING:
    from bot.client import Turnkeeper

BOX = NARRATION.limit


def _compose(table: Table, as_: str | None, npc: str | None) -> None:
    who = speech.speaker(table, as_, npc)
    text = Input("text", "Your post", hint=NARRATION.hint, long=True, limit=BOX)
    if isinstance(who, str):
        table.form = Form("Post in character", route("say", 0), [Input("npc", "Name", who, limit=NAME_LIMIT), text])
    else:
        table.form = Form(f"Post as {who.name}", route("say", who.id), [text])


def _composed(table: Table, click: Click) -> Speech:
    if "npc" in click.typed:
        return speech.say(table, speech.speaker(table, None, click.typed["npc"]), click.typed["text"])
    who = table.cast.get(int(click.args[0]))
    table.cast.need_control(who)
    return speech.say(table, who, click.typed["text"])


def _halves(source: str) -> tuple[str, str, str]:
    """A post can be longer than a form's box. This is what goes in each of two, and what was between them."""
    if len(source) <= BOX:
        return source, "", ""
    start = max(0, len(source) - BOX)
    cut = next((at for mark in "\n " if (at := source.rfind(mark, start, BOX)) > 0), BOX)
    first, rest = source[:cut].rstrip(), source[cut:].lstrip()
    return first, source[len(first) : len(source) - len(rest)], rest


class Writing(Cog):
    def __init__(self, bot: Turnkeeper) -> None:
        super().__init__(bot)
        self.posts = Posts(bot)

    async def cog_load(self) -> None:
        menus = {
            "Add to story": self.add,
            "Edit post": self.edit,
            "Delete post": self.delete,
            "Who wrote this": self.who,
        }
        for name, callback in menus.items():
            self.bot.tree.add_command(app_commands.ContextMenu(name=name, callback=callback))

    @app_commands.command()
    @app_commands.describe(
        text="What they say or do. [[1d6]] is rolled. Leave it out to write a long post in a form",
        as_="Post as this character",
        npc="Post as a passer-by who has no sheet, under this name (GM)",
    )
    @app_commands.rename(as_="as")
    @app_commands.autocomplete(as_=suggest(controlled))
    async def say(
        self, interaction: discord.Interaction, text: str = OPEN_FORM[0], as_: str | None = None, npc: str | None = None
    ) -> None:
        """Post as your character, with their name and portrait"""
        if text.strip() in OPEN_FORM:
            need_voice(interaction)
            await self.play(interaction, lambda table: _compose(table, as_, npc))
        else:
            await self.posts.say(interaction, lambda table: speech.say(table, speech.speaker(table, as_, npc), text))

    @handles("say")
    async def said(self, interaction: discord.Interaction, click: Click) -> None:
        await self.posts.say(interaction, lambda table: _composed(table, click))

    async def add(self, interaction: discord.Interaction, message: discord.Message) -> None:
        await Reply.to(interaction).whisper(await added.add(self.bot, interaction, message))

    async def who(self, interaction: discord.Interaction, message: discord.Message) -> None:
        entry, _ = await self.posts.find(interaction, message)
        post = Speech.of(entry.details)
        told = f"{mention(entry.user)} wrote that as **{plain(post.name)}**, {relative(entry.at)}."
        await Reply.to(interaction).whisper(told if entry.user and post.name else "Its author has deleted their data.")

    async def edit(self, interaction: discord.Interaction, message: discord.Message) -> None:
        entry, webhook = await self.posts.find(interaction, message)
        post = need_author(entry, interaction.user.id)
        first, _, rest = _halves(post.source)
        hint = "[[roll 1]] is where the first roll's total goes. The rolls themselves stay." if post.rolls else ""
        boxes = [Input("text", "Your post", first, hint, long=True, limit=BOX)]
        boxes += [Input("more", "The rest of it", rest, long=True, required=False, limit=BOX)] if rest else []
        await Reply.to(interaction).form(Form(f"Edit {post.name}'s post", route("reword", entry.id, webhook), boxes))

    @handles("reword")
    async def reword(self, interaction: discord.Interaction, click: Click) -> None:
        def revise(entry: Entry) -> Speech:
            post = need_author(entry, interaction.user.id)
            return post.reworded(click.typed["text"] + _halves(post.source)[1] + click.typed.get("more", ""))

        need_voice(interaction)
        problem = await self.posts.change(interaction, int(click.args[0]), int(click.args[1]), revise)
        await Reply.to(interaction).whisper(f"Edited in recaps and transcripts. {problem}" if problem else "Edited.")

    async def delete(self, interaction: discord.Interaction, message: discord.Message) -> None:
        if not message.author.bot:
            await Reply.to(interaction).whisper(await added.remove(self.bot, interaction, message))
            return
        entry, webhook = await self.posts.find(interaction, message)
        async with self.bot.store.open(self.bot.desk.server_of(interaction)) as server:
            table = await self.bot.desk.lay(server, origin_of(interaction), game=entry.game)
            added.need_author_or_gm(table, entry.user, "delete that post")
        post = Speech.of(entry.details)
        problem = await self.posts.change(interaction, entry.id, webhook, lambda now: Speech.of(now.details).deleted())
        lines = [f"Deleted from recaps and transcripts. {problem}" if problem else "Deleted."]
        lines += ["Its rolls stay."] if post.rolls else []
        lines += ["-# What it said, in case that was a slip:", *quote(post.words())] if post.source else []
        await Reply.to(interaction).whisper("\n".join(lines))
