"""The journal in exports, and reading it a page at a time."""

import re
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from sqlalchemy import ColumnElement

from bot.data.reading import LARGEST
from models.journal import NOTHING_TO_SEND, Entry
from models.store import Store
from rulesets.core.records import encode
from rulesets.core.text import one_line

PAGE = 500
IMPORTED = "imported"
"""The key in an entry's detail that marks it as having come from a file."""

Snowflake = Annotated[int, Meta(ge=0, le=LARGEST)]
Text = Annotated[str, Meta(max_length=200_000)]

_DICE = msgspec.json.Decoder(list[tuple[int, list[int]]])
_LIVE = r"@(?=\u200b*(?:everyone|here|&))|:(?=\u200b*//)|\](?=\u200b*\()"
_DEFUSE, _REVIVE = re.compile(_LIVE), re.compile(f"({_LIVE})\u200b")
_WRAP = 900
_GOES_ON = "\n> \u2060"


class Line(Struct, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    """A journal entry in a file."""

    at: Annotated[datetime, Meta(tz=True)]
    channel: Snowflake
    user: Snowflake
    kind: Annotated[str, Meta(max_length=32)]
    text: Text = ""
    secluded: bool = False
    detail: Annotated[dict[Text, Text], Meta(max_length=20)] = {}
    dice: list[tuple[int, list[int]]] = []

    def __post_init__(self) -> None:
        self.kind = one_line(self.kind).casefold()
        if not 1970 <= self.at.year < 3000:
            raise ValueError("Expected a time between the years 1970 and 2999")
        if self.kind == "secret" and "result" not in self.detail:
            raise ValueError("A secret roll needs a result in its detail")


def _visible(line: str) -> str:
    return line if line.isprintable() else "".join(char for char in line if char.isspace() or one_line(char))


def seal(text: str) -> str:
    """Imported text as it is stored: a block quote with no link and no mass ping, wherever it is shown later."""
    lines = (_DEFUSE.sub("\\g<0>\u200b", _visible(line)) for line in text.splitlines())
    # A message that was split inside a long line would go on outside the quote.
    wrapped = (_GOES_ON.join(line[at : at + _WRAP] for at in range(0, len(line), _WRAP)) for line in lines)
    return "\n".join(f"> {line}" for line in wrapped)


def unseal(text: str) -> str:
    return _REVIVE.sub(r"\1", text.replace(_GOES_ON, "").replace("\n> ", "\n").removeprefix("> "))


def to_line(entry: Entry) -> Line:
    text, detail = entry.text, entry.details
    if detail.pop(IMPORTED, None):
        text, detail = unseal(text), {key: unseal(value) for key, value in detail.items()}
    at = datetime.fromtimestamp(entry.at, UTC)
    return Line(at, entry.channel, entry.user, entry.kind, text, entry.secluded, detail, _DICE.decode(entry.dice))


def to_entry(line: Line, entry_id: int, game: int, channel: int) -> Entry:
    detail = {key: seal(value) for key, value in line.detail.items()} | {IMPORTED: "yes"}
    return Entry(
        id=entry_id,
        game=game,
        channel=channel,
        secluded=line.secluded,
        user=line.user,
        at=line.at.timestamp(),
        kind=line.kind,
        text=seal(line.text),
        detail=encode(detail).decode(),
        dice=encode(line.dice).decode(),
        interaction=None,
        message=NOTHING_TO_SEND,
    )


def pages(store: Store, key: int, *where: ColumnElement[bool]) -> AsyncIterator[list[Entry]]:
    return store.pages(key, *where, size=PAGE)
