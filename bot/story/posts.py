"""Showing a post in character, and changing it later. The journal is written first, and Discord follows."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import discord
from msgspec.structs import replace

from bot import layout, permissions
from bot.courier import REPEAT
from bot.desk import Done
from bot.layout import Message
from bot.reply import Reply, fit
from bot.story import journal
from bot.story.speech import Speech
from bot.story.webhooks import FAILURES, UNKNOWN_WEBHOOK, Unavailable, Webhooks, in_thread
from models.journal import NOTHING_TO_SEND, Entry
from rulesets.core.post import Card, Post
from rulesets.core.records import encode
from rulesets.core.refusal import Refusal
from rulesets.core.table import Table
from rulesets.core.text import count, mention

if TYPE_CHECKING:
    from bot.client import Turnkeeper

log = logging.getLogger(__name__)

POSTED = "-# Posted. To edit or delete it, long-press or right-click it and choose **Apps**."
GONE = "That post has been deleted."
_RESERVED = re.compile("clyde|discord|^(everyone|here)$", re.IGNORECASE)
_BAD_NAME = "-# Discord does not let a post go by this name, so it is shown this way."
_STRAYS = "It was re-posted after a fault, and only its first message has changed. A moderator can delete the rest."
_TOO_MANY = (30007, 30058)
_UNKNOWN_MESSAGE = 10008
_NO_PERMISSION = (50001, 50013)


def _words(speech: Speech) -> list[Message]:
    return [Message(part) for part in layout.split(speech.words("🎲 **{}**"), layout.CONTENT)]


def _rolls(speech: Speech) -> list[Message]:
    """In a message of their own, which no edit or deletion touches."""
    card = Card("Rolls", "\n".join(speech.rolls), footer="Rolled by Turnkeeper")
    return layout.messages(Post(cards=[card])) if speech.rolls else []


def _detail(detail: dict[str, str], messages: Sequence[int]) -> str:
    return encode(detail | {journal.PARTS: " ".join(map(str, messages))}).decode()


def _excuse(error: Exception) -> str:
    if isinstance(error, discord.HTTPException) and error.status < 500:
        if error.code in _NO_PERMISSION:
            return permissions.notice("manage_webhooks")
        if error.code in _TOO_MANY:
            return "-# There is no room for another webhook here. Delete one to let `/say` post under a name."
        if "username" in error.text.casefold():
            return _BAD_NAME
    elif not isinstance(error, Unavailable):
        return REPEAT
    return "-# Discord would not post this under the character's name, so it is shown this way."


def need_voice(interaction: discord.Interaction) -> None:
    """A webhook can post where its user cannot, and must not be a way round that."""
    granted, channel = interaction.permissions, interaction.channel
    if isinstance(channel, discord.Thread):
        allowed = granted.send_messages_in_threads and (granted.manage_threads or not channel.locked)
    else:
        allowed = granted.send_messages
    if not allowed:
        raise Refusal("You cannot send messages here, so your character cannot either. Ask a moderator.")


def _has_strays(entry: Entry, webhook: int) -> bool:
    """Whether the courier showed the post in several messages. It notes only the first."""
    return not webhook and journal.PARTS not in entry.details and len(layout.messages(Post([REPEAT, entry.text]))) > 1


def need_author(entry: Entry, user: int) -> Speech:
    speech = Speech.of(entry.details)
    if not speech.source:
        raise Refusal(GONE)
    if user != entry.user:
        raise Refusal(f"Only {mention(entry.user)}, who wrote that post, can edit it.")
    return speech


class Posts:
    def __init__(self, bot: Turnkeeper) -> None:
        self.bot = bot
        self.webhooks = Webhooks()
        self._changing: set[tuple[int, int]] = set()

    async def say(self, interaction: discord.Interaction, command: Callable[[Table], Speech]) -> None:
        need_voice(interaction)
        done = await self.bot.desk.apply(interaction, command)
        interaction.extras["applied"] = True
        speech, reply = done.result, Reply.to(interaction)
        if not reply.granted.manage_webhooks:
            excuse = permissions.notice("manage_webhooks")
        elif _RESERVED.search(speech.name):
            excuse = _BAD_NAME
        else:
            picture, messages = partial(self._picture, done.server, speech), [*_words(speech), *_rolls(speech)]
            try:
                sent = await self.webhooks.send(interaction, speech.name, speech.portrait, picture, messages)
            except FAILURES as error:
                log.info("Could not post through a webhook in channel %s: %r", interaction.channel_id, error)
                excuse = _excuse(error)
            else:
                await self._delivered(done, sent)
                await reply.whisper(POSTED)
                return
        await self._as_card(reply, done, excuse)

    async def _as_card(self, reply: Reply, done: Done[Speech], excuse: str) -> None:
        messages = await self._card(done.result, reply.granted, await self._picture(done.server, done.result), [excuse])
        try:
            sent = [await reply.send(message, private=False) for message in messages]
        except FAILURES as error:
            log.warning("Could not answer interaction %s (%s); posting to the channel", reply.interaction.id, error)
            await self.bot.courier.post(done, repeat=True)
        else:
            await self._delivered(done, sent, card=True)

    async def _card(
        self, speech: Speech, granted: discord.Permissions, picture: bytes | None, notes: list[str]
    ) -> list[Message]:
        if not (body := speech.body()):
            return []
        card = Card(speech.name, "\n".join(body), portrait=speech.portrait)
        return await fit(Post(notes, [card]), granted, {speech.portrait: picture} if picture else None)

    async def _picture(self, key: int, speech: Speech) -> bytes | None:
        if not speech.portrait:
            return None
        async with self.bot.store.open(key) as server:
            return (await server.pictures([speech.portrait])).get(speech.portrait)

    async def _delivered(self, done: Done[Speech], sent: Sequence[int], *, card: bool = False) -> None:
        assert done.entry is not None
        self.bot.courier.delivered(done, sent[0])
        if card or len(sent) > 1:
            await self._note_messages(done.server, done.entry.id, sent)

    async def _note_messages(self, key: int, entry_id: int, messages: Sequence[int]) -> None:
        async with self.bot.store.open(key) as server:
            if entry := await server.entry(entry_id):
                entry.message = messages[0] if messages else NOTHING_TO_SEND
                entry.detail = _detail(entry.details, messages)
                await server.rewrite(entry)

    async def find(self, interaction: discord.Interaction, message: discord.Message) -> tuple[Entry, int]:
        """The post that a message is part of, and the id of the webhook that showed it, or 0 if the bot did."""
        entry = None
        if message.author.bot:
            async with self.bot.store.open(self.bot.desk.server_of(interaction)) as server:
                entry = await journal.said(server, message.channel.id, message.id)
        if entry is None:
            raise Refusal("That message is not a `/say` post. Use this on one that a character has posted.")
        own = self.bot.user is not None and message.author.id == self.bot.user.id
        return entry, 0 if own else message.webhook_id or 0

    async def change(
        self, interaction: discord.Interaction, entry_id: int, webhook: int, revise: Callable[[Entry], Speech]
    ) -> str:
        """Rewrite a post in the journal, and then in the channel. Returns why the channel's is unchanged, if it is."""
        key = self.bot.desk.server_of(interaction)
        if (key, entry_id) in self._changing:
            raise Refusal("That post is being changed. Try again in a moment.")
        self._changing.add((key, entry_id))
        try:
            before, messages, room = await self._rewrite(interaction, key, entry_id, webhook, revise)
            ids = journal.messages_of(before)
            try:
                await self._replace(interaction, webhook, ids[:room], messages)
            except FAILURES as error:
                log.info("Could not change a post in channel %s: %r", interaction.channel_id, error)
                self.webhooks.forget(interaction)
                return _unchanged(error, webhook)
            if len(messages) < room:
                await self._note_messages(key, entry_id, [*ids[: len(messages)], *ids[room:]])
            return _STRAYS if _has_strays(before, webhook) else ""
        finally:
            self._changing.discard((key, entry_id))

    async def _rewrite(
        self, interaction: discord.Interaction, key: int, entry_id: int, webhook: int, revise: Callable[[Entry], Speech]
    ) -> tuple[Entry, list[Message], int]:
        """The entry as it was, its new messages, and how many of its old ones they replace. The rest hold rolls."""
        async with self.bot.store.open(key) as server:
            entry = await server.entry(entry_id)
            if entry is None or entry.channel != interaction.channel_id:
                raise Refusal(GONE)
            speech, ids = revise(entry), journal.messages_of(entry)
            if webhook:
                messages, room = _words(speech), len(ids) - len(_rolls(speech))
            else:
                picture = (await server.pictures([speech.portrait])).get(speech.portrait)
                messages, room = await self._card(speech, interaction.app_permissions, picture, []), len(ids)
            if speech.source and len(messages) > room:
                raise Refusal(
                    f"That no longer fits in the post's {count(room, 'message')}, and Discord cannot add one there. "
                    "Shorten it, and post the rest with `/say`."
                )
            await server.rewrite(replace(entry, text="\n".join(speech.lines()), detail=_detail(speech.detail(), ids)))
        interaction.extras["applied"] = True
        return entry, messages, room

    async def _replace(
        self, interaction: discord.Interaction, webhook_id: int, ids: Sequence[int], messages: Sequence[Message]
    ) -> None:
        webhook = await self.webhooks.find(interaction, webhook_id) if webhook_id else None
        channel = self.bot.get_partial_messageable(interaction.channel_id or 0)
        thread, silent = in_thread(interaction), discord.AllowedMentions.none()
        for target, message in zip(ids, messages, strict=False):
            if webhook:
                await webhook.edit_message(target, content=message.content, allowed_mentions=silent, **thread)
            else:
                await channel.get_partial_message(target).edit(
                    content=message.content, embeds=message.embeds, attachments=message.files(), allowed_mentions=silent
                )
        for target in ids[len(messages) :]:
            try:
                await (
                    webhook.delete_message(target, **thread)
                    if webhook
                    else channel.get_partial_message(target).delete()
                )
            except discord.NotFound as error:
                if error.code != _UNKNOWN_MESSAGE:
                    raise


def _unchanged(error: Exception, webhook: int) -> str:
    code = error.code if isinstance(error, discord.HTTPException) else 0
    if isinstance(error, Unavailable) or code == UNKNOWN_WEBHOOK:
        return "The webhook that posted it is gone, so the message cannot be changed. A moderator can delete it."
    if code == _UNKNOWN_MESSAGE:
        return "One of its messages has been deleted, so the channel does not show all of the change."
    if code in _NO_PERMISSION:
        return "The message is unchanged.\n" + permissions.notice("manage_webhooks" if webhook else "view_channel")
    return "Discord did not let the message be changed. Try again later."
