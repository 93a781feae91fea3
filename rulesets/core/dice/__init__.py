"""Dice notation."""

import re
from collections.abc import Mapping

from msgspec import Struct

from rulesets.core.chance import Dice
from rulesets.core.refusal import Refusal
from rulesets.core.text import echo

_TERM = re.compile(r"([+-]?)(?:(\d{0,3})d(\d{1,6})|(\d{1,9}))")


class Rolled(Struct, frozen=True):
    total: int
    text: str
    """Markdown: what was rolled, each die, and the total."""


def roll_one(typed: str, dice: Dice, values: Mapping[str, int] | None = None) -> Rolled:
    """Roll an expression that has a single total."""
    text = "".join(typed.casefold().split())
    terms = list(_TERM.finditer(text))
    if not terms or _TERM.sub("", text) or any(not term[1] for term in terms[1:]):
        raise Refusal(f"{echo(typed)} is not a roll. Write dice like `2d6+3`.")
    total, shown = 0, []
    for term in terms:
        sign, count, sides, number = term.groups()
        if sides and not int(sides):
            raise Refusal("A die needs at least one side.")
        faces = dice.roll(int(count or 1), int(sides)) if sides else [int(number)]
        total += -sum(faces) if sign == "-" else sum(faces)
        shown += [sign, f"{count or 1}d{sides} ({', '.join(map(str, faces))})" if sides else number]
    return Rolled(total, f"{' '.join(shown).strip()} = **{total}**")
