"""Finding a person in what others' commands wrote: their mention, and their characters' names."""

import re
from collections import defaultdict
from collections.abc import Iterable

from models.journal import Entry
from rulesets.core.text import mention, plain, unmarked

NOBODY = "Someone"

_BOLD = r"\*\*((?:\\.|[^\\*\n])+)\*\*"
_RENAMED = re.compile(rf"^(?:> )?{_BOLD} is now called {_BOLD}", re.MULTILINE)
_JOINED = re.compile(rf"^(?:> )?{_BOLD} joins the game, played by <@(\d+)>", re.MULTILINE)
# Scripts that are written without spaces have no edges to their words.
_LETTER = r"[^\W_\u0e00-\u0eff\u2e80-\uffff]"


class Traces:
    """One person's traces in one game."""

    def __init__(self, user: int) -> None:
        self.user = user
        self.names: set[str] = set()
        self._before: defaultdict[str, set[str]] = defaultdict(set)
        self._pattern = self._queued = re.compile("(?!)")
        self._kept: set[str] = set()

    def learn(self, entry: Entry) -> None:
        """Only the journal knows a character's earlier names, or one whose creation was undone."""
        if " is now called " in entry.text:
            for old, new in _RENAMED.findall(entry.text):
                self._before[unmarked(new)].add(unmarked(old))
        if mention(self.user) in entry.text:
            self.names.update(unmarked(name) for name, by in _JOINED.findall(entry.text) if int(by) == self.user)

    def settle(self, own: Iterable[str], others: Iterable[str]) -> None:
        """Take in the game's present names. Another's name is left whole, even if one of these is part of it."""
        self.names.update(own)
        while earlier := {old for name in self.names for old in self._before[name]} - self.names:
            self.names |= earlier
        # A name with no letter in it would take the dice with it, and says nothing about anyone.
        mine = {form for name in self.names if any(map(str.isalpha, name)) for form in (name, plain(name))}
        self._kept = {form for name in others for form in (name, plain(name)) if any(one in form for one in mine)}
        self._kept -= mine
        if mine:
            either = "|".join(map(re.escape, sorted(mine | self._kept, key=len, reverse=True)))
            self._pattern = re.compile(rf"(?<!{_LETTER})(?:{either})(?!{_LETTER})")
            names = "|".join(map(re.escape, mine))
            self._queued = re.compile(rf"(-# (?:{names})'s queued action\n.*)(?:\n>.*)+")

    def scrub(self, text: str) -> str:
        # A queued action's narration is journalled under whoever ended the turn before.
        if "queued action" in text:
            text = self._queued.sub(r"\1", text)
        text = text.replace(mention(self.user), NOBODY.lower())
        return self._pattern.sub(lambda found: found[0] if found[0] in self._kept else NOBODY, text)
