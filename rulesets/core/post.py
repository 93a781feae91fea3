"""What a command shows, described without Discord's types or limits. `bot.layout` fits it to both."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

Tone = Literal["plain", "primary", "danger"]
ROWS = 5
ROW_BUTTONS = 5
MENU_OPTIONS = 25


def route(verb: str, *arguments: object) -> str:
    """A control's id: the verb that handles it, then ids. It must fit in 100 characters."""
    return ":".join([verb, *map(str, arguments)])


class Input(Struct, frozen=True):
    """A text box in a form."""

    key: str
    label: str
    default: str = ""
    hint: str = ""
    long: bool = False
    required: bool = True
    limit: int = 200


class Option(Struct, frozen=True):
    """One answer on offer. `value` is a short id with no colon or comma; `label` and `note` are bare text."""

    value: str
    label: str
    note: str = ""
    tone: Tone = "plain"
    listed: bool = False
    """Offer it in a select beside the buttons, not as a button."""
    ask: Input | None = None
    """Choosing it opens a form with this box first."""


class Button(Struct, frozen=True):
    label: str
    route: str
    tone: Tone = "plain"


class Select(Struct, frozen=True):
    placeholder: str
    route: str
    options: Sequence[Option]
    least: int = 1
    most: int = 1


Row = Sequence[Button] | Select


class Form(Struct, frozen=True):
    title: str
    route: str
    inputs: Sequence[Input]


class Section(Struct, frozen=True):
    name: str
    text: str
    inline: bool = False


class Card(Struct):
    """An embed. `title` and `footer` are bare text; the rest is Markdown."""

    title: str
    text: str = ""
    sections: list[Section] = []
    footer: str = ""
    colour: int | None = None
    portrait: str = ""
    """The digest of a stored picture."""


class File(Struct, frozen=True):
    """An attachment. `draw` runs later and off the event loop, so it must not read the table."""

    name: str
    draw: Callable[[], bytes]
    description: str = ""


class Post(Struct):
    lines: list[str] = []
    cards: list[Card] = []
    rows: list[Row] = []
    files: list[File] = []
    pings: list[int] = []

    def __bool__(self) -> bool:
        return bool(self.lines or self.cards or self.files)


def offer(options: Sequence[Option], target: str, placeholder: str, least: int = 1, most: int = 1) -> list[Row]:
    """Buttons for a few options and selects for many. A button adds its value to the `target` route."""
    buttons = [option for option in options if not option.listed]
    if len(buttons) > ROW_BUTTONS or (least, most) != (1, 1):
        buttons = []
    listed = [option for option in options if option.listed or not buttons]
    rows: list[Row] = [[Button(o.label, route(target, o.value), o.tone) for o in buttons]] if buttons else []
    for start in range(0, len(listed), MENU_OPTIONS):
        part = listed[start : start + MENU_OPTIONS]
        label = f"More: {part[0].label}, …" if start else placeholder
        # Ids must differ within a message. What follows "#" is dropped when the control is used.
        rows.append(Select(label, f"{target}#{start}", part, least, min(most, len(part))))
    return rows
