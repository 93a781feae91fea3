"""Narration, and the rolls written inside it as `[[1d20+[fire]]]`."""

import re

from rulesets.core.dice import roll_one
from rulesets.core.refusal import Refusal
from rulesets.core.state import Character
from rulesets.core.table import Table
from rulesets.core.text import quote

INLINE_ROLLS = 20
_INLINE = re.compile(r"\[\[((?:[^\[\]]|\[[^\[\]]*\])+)\]\]")
_PLACE = "\ue000"


def roll_inside(table: Table, actor: Character | None, story: str) -> tuple[list[str], list[tuple[int, str]]]:
    """The text around a story's rolls, and each roll's total and line. There is one more piece than rolls."""
    pieces = _INLINE.split(story)
    if len(pieces) // 2 > INLINE_ROLLS:
        raise Refusal(f"A post can hold up to {INLINE_ROLLS} rolls. Split it in two.")
    values = table.rules.values(table, actor) if actor and len(pieces) > 1 else None
    rolls = []
    for typed in pieces[1::2]:
        rolled = roll_one(typed, table.dice, values)
        secret = actor is not None and actor.hidden and "[" in typed
        rolls.append((rolled.total, f"🎲 **{rolled.total}**" if secret else f"🎲 {rolled.text}"))
    return pieces[::2], rolls


def narrate(table: Table, actor: Character | None, story: str) -> list[str]:
    """A quote in which totals are bold, then the rolls outside it. Typed text can be neither."""
    pieces, rolls = roll_inside(table, actor, story.replace(_PLACE, ""))
    totals = (f"**{total}**" for total, _ in rolls)
    quoted = [re.sub(_PLACE, lambda _: next(totals), line) for line in quote(_PLACE.join(pieces))]
    return [*quoted, *(line for _, line in rolls)]
