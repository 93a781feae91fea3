"""A game's characters: finding them, adding them, and who may act for them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Generic

import msgspec

from rulesets.core.names import fold, match
from rulesets.core.refusal import NoMatch, Refusal
from rulesets.core.state import SEAT, Character, Phase, S
from rulesets.core.text import clean_name, listing, mention, plain

if TYPE_CHECKING:
    from rulesets.core.table import Table

CHARACTERS = 1000


class Heading(msgspec.Struct, frozen=True):
    """Enough of a character to find it without decoding its sheet."""

    id: int
    name: str
    owner: int = 0
    encounter: int = 0
    retired: bool = False
    hidden: bool = False
    walk_on: bool = False


_heading = lru_cache(maxsize=2048)(msgspec.json.Decoder(Heading).decode)


class Cast(Generic[S]):
    def __init__(self, table: Table[S]) -> None:
        self.table = table

    def headings(self, *, retired: bool = False, among: Iterable[int] | None = None) -> list[Heading | Character[S]]:
        """Everyone in play, or everyone retired, oldest first or as `among` lists them. For reading only."""
        found = self.table.records.peek(self.table.rules.characters)
        chosen = filter(None, map(found.get, sorted(found) if among is None else among))
        everyone = [_heading(one) if isinstance(one, bytes) else one for one in chosen]
        return [character for character in everyone if character.retired == retired]

    def maybe(self, character_id: int) -> Character[S] | None:
        return self.table.records.get(self.table.rules.characters, character_id)

    def get(self, character_id: int) -> Character[S]:
        character = self.maybe(character_id)
        if character is None:
            raise Refusal("That character has left the game. `/status` shows where things stand.")
        return character

    def find(self, typed: str, among: Iterable[int] | None = None, what: str = "character") -> Character[S]:
        """By name: among everyone in play, or among these ids."""
        headings, wanted = self.headings(among=among), fold(typed)
        for heading in headings:
            if fold(heading.name) == wanted:
                return self.get(heading.id)
        # Someone's whole name must not be taken for the start of another's.
        for other in self.headings():
            if fold(other.name) == wanted:
                raise NoMatch(f"**{plain(other.name)}** is in this game, but is no {what} that you can choose here.")
        return self.get(match(typed, headings, what, lambda heading: heading.name).id)

    def free_name(self, typed: str, renaming: int = 0) -> str:
        name = clean_name(typed)
        folded = fold(name)
        for other in self.headings():
            if other.id != renaming and fold(other.name) == folded:
                raise Refusal(f"This game already has a **{plain(other.name)}**. Choose another name.")
        return name

    def add(self, name: str, sheet: S, owner: int = 0) -> Character[S]:
        table = self.table
        if len(table.records.peek(table.rules.characters)) >= CHARACTERS:
            raise Refusal(f"A game holds up to {CHARACTERS:,} characters. Start another game for more.")
        character = Character(table.new_id(), self.free_name(name), sheet, owner)
        if owner:
            table.records.ensure(SEAT, owner).active = character.id
        return table.records.put(table.rules.characters, character.id, character)

    def active(self, user: int) -> Character[S] | None:
        """The character that someone last made or switched to, or else their newest."""
        seat = self.table.records.get(SEAT, user)
        chosen = self.maybe(seat.active) if seat else None
        if chosen and chosen.owner == user and not chosen.retired:
            return chosen
        owned = [heading.id for heading in self.headings() if heading.owner == user]
        return self.get(owned[-1]) if owned else None

    def party(self) -> list[Character[S]]:
        """Each player's active character."""
        newest = {heading.owner: heading.id for heading in self.headings() if heading.owner}
        party = []
        for user, fallback in newest.items():
            seat = self.table.records.get(SEAT, user)
            party.append((seat and self.active(user)) or self.get(fallback))
        return party

    def keepers(self, character: Character[S] | None) -> list[int]:
        """Whose it is: its player, or the GMs."""
        return [character.owner] if character and character.owner else self.table.game.gms

    def is_mine(self, character: Character[S] | None) -> bool:
        """The asker plays it, or stands in for whoever does."""
        keepers = self.keepers(character)
        return self.table.user in keepers or self.table.user in self.table.covering(keepers)

    def need_control(self, character: Character[S]) -> None:
        if not (self.is_mine(character) or self.table.is_gm):
            whose = f"{mention(character.owner)} or a GM" if character.owner else "a GM"
            raise Refusal(f"Only {whose} can act for {character.bold}.")

    def need_here(self, character: Character[S]) -> None:
        if character.encounter not in (0, self.table.channel):
            raise Refusal(
                f"{character.bold} is in the encounter in <#{character.encounter}>. Do this there. "
                "If that place is gone, a GM can name them in `/encounter end`."
            )

    def can_see(self, character: Character[S]) -> bool:
        """Whether the asker may privately be shown its numbers."""
        return not character.hidden or self.table.is_gm

    def actor(self, named: str | None = None, *, on_turn: bool = True) -> Character[S]:
        """Who the asker acts as: the one named, one of theirs whose turn it is, or their active character."""
        if named:
            character = self.find(named)
            self.need_control(character)
            return character
        active = self.active(self.table.user)
        if active is None or on_turn:
            up = [self.get(turn.who) for turn in self.table.order.in_phase(Phase.OPEN)]
            mine = [character for character in up if self.is_mine(character)]
            if mine and active not in mine:
                return mine[0]
        if active is not None:
            return active
        if self.table.is_gm:
            names = [self.get(turn.who).bold for turn in self.table.order.in_phase(Phase.OPEN)]
            state = f"It is {listing(names[:5])}'s turn" if names else "No NPC is up"
            raise Refusal(f"{state}, and you have no character of your own. Say who acts with the `as` option.")
        raise Refusal("You have no character in this game yet. Make one with `/character create`.")
