"""The journal's entries."""

import msgspec
from msgspec import Struct

NOTHING_TO_SEND = 0


class Entry(Struct):
    id: int
    game: int
    """0 outside any game."""
    channel: int
    secluded: bool
    """Made in a private thread."""
    user: int
    """0 for a timer."""
    at: float
    kind: str
    text: str
    """What was shown in public, as Markdown. Empty for a private step."""
    detail: str
    """A JSON object of strings. Never public: it holds secret rolls."""
    dice: str
    """JSON: `[sides, faces]` for each group rolled."""
    interaction: int | None
    message: int | None
    """The message that showed it, or None until Discord has accepted one."""

    @property
    def details(self) -> dict[str, str]:
        return msgspec.json.decode(self.detail, type=dict[str, str])
