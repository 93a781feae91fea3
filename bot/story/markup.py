"""Discord's Markdown, as the journal keeps it, turned into standard Markdown and into HTML.

An imported journal can hold any text, so nothing here trusts it to be escaped already.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from html import escape
from itertools import groupby

from rulesets.core.table import Table
from rulesets.core.text import plain

_REFERENCE = r"<(?:@!?|#)\d{1,20}>|<t:\d{1,10}(?::\w)?>"
_PEOPLE = re.compile(r"\\.|<@!?(\d{1,20})>")
_TOKEN = re.compile(rf"(\\[^\w\s]|\\_|`[^`]+`|{_REFERENCE}|\*\*|~~|__|\*)")
_UNSAFE = re.compile(rf"\\.|{_REFERENCE}|<|&(?=#?\w+;)|\](?=[(:])")
_LISTED = re.compile(r"^\d*(?=(?<=\d)[.)](?: |$)|(?<!\d)[=+])")
_PREFIX = re.compile(r"(>(?: |$)|-# |#{1,3} )?(.*)", re.DOTALL)
_TAGS = {"**": "b", "~~": "s", "__": "u", "*": "i"}
QUOTE, SMALL, HEADING, CODE = ">", "-#", "#", "```"


def people(table: Table) -> dict[int, str]:
    """The bot keeps no member's name, so a person goes by their character's."""
    cast = table.cast
    known = [*cast.headings(retired=True), *cast.party()]
    return {one.owner: one.name for one in known if one.owner} | dict.fromkeys(table.game.gms, "GM")


def with_people(text: str, names: Mapping[int, str]) -> str:
    """For an embed, where a phone shows a mention as a number unless it has met that member."""

    def name(found: re.Match[str]) -> str:
        return plain(f"@{names[int(found[1])]}") if found[1] and int(found[1]) in names else found[0]

    return _PEOPLE.sub(name, text)


@dataclass(frozen=True, slots=True)
class Names:
    """What Discord's client would show for ids and timestamps."""

    people: Mapping[int, str]
    places: Mapping[int, str]
    zone: tzinfo

    def place(self, channel: int) -> str:
        return f"#{self.places[channel]}" if channel in self.places else "a thread"

    def of(self, reference: str) -> str:
        if reference[1] == "t":
            return f"{datetime.fromtimestamp(int(reference[:-1].split(':')[1]), self.zone):%d %b %Y, %H:%M}"
        number = int(reference.strip("<@!#>"))
        return self.place(number) if reference[1] == "#" else f"@{self.people.get(number, 'someone')}"


Block = tuple[str, list[str]]


def _styled(text: str) -> Iterator[tuple[str, str]]:
    fenced = False
    for line in text.splitlines():
        if line.startswith(CODE) and line.count(CODE) == 1:
            fenced = not fenced
        elif fenced:
            yield CODE, line
        elif found := _PREFIX.match(line):
            mark = (found[1] or "").strip()
            if mark or line.strip():
                yield HEADING if mark.startswith(HEADING) else mark, found[2]


def blocks(text: str) -> list[Block]:
    """Runs of lines of one style."""
    return [(style, [line for _, line in run]) for style, run in groupby(_styled(text), lambda pair: pair[0])]


def markdown(parts: list[Block], names: Names) -> str:
    def safe(found: re.Match[str]) -> str:
        token = found[0]
        if len(token) == 1:
            return f"\\{token}"
        if token[0] == "\\":
            return token
        # A channel's "#" needs no escape, since a heading's is followed by a space.
        return plain(names.of(token)).removeprefix("\\")

    shown = []
    for style, lines in parts:
        if style == CODE:
            shown.append("\n".join(["~~~", *(line.replace("~~~", "~\u200b~~") for line in lines), "~~~"]))
        else:
            lead = {QUOTE: "> ", HEADING: "#### "}.get(style, "")
            # Without two spaces, standard Markdown joins a line to the next.
            shown.append("  \n".join(lead + _LISTED.sub(r"\g<0>\\", _UNSAFE.sub(safe, line)) for line in lines))
    return "\n\n".join(shown)


def _inline(line: str, names: Names) -> str:
    parts = _TOKEN.split(line)
    out = [escape(part, quote=False) for part in parts]
    opened: list[int] = []
    for at in range(1, len(parts), 2):
        token = parts[at]
        if token[0] == "\\":
            out[at] = escape(token[1])
        elif token[0] == "`":
            out[at] = f"<code>{escape(token[1:-1])}</code>"
        elif token[0] == "<":
            out[at] = escape(names.of(token))
        elif opened and parts[opened[-1]] == token:
            out[opened.pop()], out[at] = f"<{_TAGS[token]}>", f"</{_TAGS[token]}>"
        elif token != "*" or not parts[at + 1].startswith(" "):
            opened.append(at)
    return "".join(out).replace("\u200b", "")


def html(parts: list[Block], names: Names) -> str:
    shown = []
    for style, lines in parts:
        if style == CODE:
            shown.append("<pre>{}</pre>".format(escape("\n".join(lines))))
        else:
            tag = {QUOTE: "blockquote", SMALL: "small", HEADING: "h3"}.get(style, "p")
            shown.append(f"<{tag}>{'<br>'.join(_inline(line, names) for line in lines)}</{tag}>")
    return "".join(shown)
