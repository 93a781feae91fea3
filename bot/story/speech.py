"""A post in character: its words, its rolls, and how both are kept in the journal."""

import re
from collections.abc import Mapping
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from rulesets.core.narration import roll_inside
from rulesets.core.refusal import Refusal
from rulesets.core.state import Character
from rulesets.core.table import Table
from rulesets.core.text import STORY_LIMIT, clean_name, clean_text, plain, quote

SAY, STORY = "say", "story"
"""The journal's kinds for `/say` and for "Add to story"."""
NARRATOR = "Narrator"

_MARK = re.compile(r"\[\[\s*roll\s*(\d{1,3})\s*\]\]", re.IGNORECASE)
_DICE = re.compile(r"\[\[[^\[\]]+(?:\[[^\[\]]*\][^\[\]]*)*\]\]")
_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
_ESCAPED_MENTION = re.compile(r"\\<([@#])\u200b?!?(\d{1,20})>")


def quoted(words: str) -> list[str]:
    """Someone's words for the journal. Mentions stay mentions, so that a reader can be given names for them."""
    return [_ESCAPED_MENTION.sub(r"<\1\2>", line) for line in quote(_EMOJI.sub(r"\1", words))]


class Speech(Struct, frozen=True):
    name: str
    portrait: str
    source: str
    """As typed, with `[[roll 1]]` in each roll's place. Empty once the post is deleted."""
    totals: list[str]
    rolls: list[str]
    edited: bool = False

    @classmethod
    def of(cls, detail: Mapping[str, str]) -> Self:
        totals, rolls = (detail.get(key, "").splitlines() for key in ("totals", "rolls"))
        name, portrait, source = (detail.get(key, "") for key in ("as", "portrait", "text"))
        return cls(name, portrait, source, totals, rolls, "edited" in detail)

    def detail(self) -> dict[str, str]:
        found = {"as": self.name, "portrait": self.portrait, "text": self.source, "edited": "yes" * self.edited}
        found |= {"totals": "\n".join(self.totals), "rolls": "\n".join(self.rolls)}
        return {key: value for key, value in found.items() if value}

    def words(self, total: str = "🎲 {}") -> str:
        """The text, with each roll's total in its place."""
        totals = dict(enumerate(self.totals, 1))
        return _MARK.sub(lambda mark: total.format(totals.get(int(mark[1]), "?")), self.source)

    def body(self) -> list[str]:
        """The words as a quote, and the rolls outside it, where no typed text can be."""
        if not self.source:
            return ["-# This post was deleted. Its rolls stand.", *self.rolls] if self.rolls else []
        return [*quoted(self.words()), *self.rolls, *["-# Edited"] * self.edited]

    def lines(self) -> list[str]:
        body = self.body()
        return [f"💬 **{plain(self.name)}**", *body] if body else []

    def reworded(self, typed: str) -> Self:
        source = _clean(typed, max(STORY_LIMIT, len(self.source)))
        unknown = any(not 0 < int(number) <= len(self.totals) for number in _MARK.findall(source))
        if unknown or _DICE.search(_MARK.sub("", source)):
            raise Refusal("An edit cannot roll dice. Take the new `[[…]]` out, and roll it in a new post.")
        return replace(self, source=source, edited=self.edited or source != self.source)

    def deleted(self) -> Self:
        return replace(self, source="")


def _clean(typed: str, limit: int = STORY_LIMIT) -> str:
    text = clean_text(typed, limit, "post")
    if not text:
        raise Refusal("The post is empty. Type at least one word.")
    return text


def speaker(table: Table, as_: str | None, npc: str | None) -> Character | str:
    """A character that the asker controls or, for a GM, a bare name."""
    if npc is not None:
        table.need_gm()
        if as_:
            raise Refusal("Give `as` for someone in the game or `npc` for a passer-by, not both.")
        return clean_name(npc)
    if not as_ and table.is_gm and table.cast.active(table.user) is None:
        return NARRATOR
    return table.cast.actor(as_, on_turn=False)


def say(table: Table, who: Character | str, typed: str) -> Speech:
    actor, name, portrait = (None, who, "") if isinstance(who, str) else (who, who.name, who.portrait)
    pieces, rolls = roll_inside(table, actor, _clean(typed))
    source = pieces[0] + "".join(f"[[roll {number}]]{piece}" for number, piece in enumerate(pieces[1:], 1))
    speech = Speech(name, portrait, source, [str(total) for total, _ in rolls], [line for _, line in rolls])
    table.kind, table.detail = SAY, speech.detail()
    table.tell(*speech.lines())
    return speech
