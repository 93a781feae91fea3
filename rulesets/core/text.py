"""Wording helpers, and the escaping that keeps users' text as text."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable

from rulesets.core.refusal import Refusal

NAME_LIMIT = 60
STORY_LIMIT = 6000

# Control characters, direction overrides and lone surrogates. Joiners stay: emoji and some scripts need them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_MARKUP = re.compile(r"[\\*_~`|\[\]<]|^[>#-]")
_LIVE = re.compile(r"@(?=everyone|here|[!&]?\d)|:(?=//)")
# Most names hold nothing to escape or tidy, and one search says so.
_TOUCHY = re.compile(r"[^\w ']|_|^ | $|  ")
_ESCAPED = re.compile(r"\\(.)|\*\*|~~|\u200b")


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub("", text).split())


def plain(text: str) -> str:
    """Make a user's text inert in a message: one line, with no markup, mention or link."""
    if not _TOUCHY.search(text):
        return text
    return _LIVE.sub("\\g<0>\u200b", _MARKUP.sub(r"\\\g<0>", one_line(text)))


def unmarked(markdown: str) -> str:
    """The bot's Markdown as bare text, for labels, which Discord shows as they are."""
    return _ESCAPED.sub(lambda found: found[1] or "", markdown)


def echo(typed: str) -> str:
    """What someone typed, fit to repeat in a refusal."""
    return f"“{plain(clip(typed, 100))}”"


def paragraphs(story: str) -> list[str]:
    """Lines short enough, once escaped, that a message is never split inside one."""
    lines = story.strip().splitlines()
    return [part for line in lines for part in textwrap.wrap(line, 900, break_on_hyphens=False) or [""]]


def quote(story: str) -> list[str]:
    """Narration as a block quote, which sets every line of it apart from the bot's own."""
    return [f"> {plain(line)}" for line in paragraphs(story)]


def clean_name(typed: str, what: str = "name", limit: int = NAME_LIMIT) -> str:
    name = unicodedata.normalize("NFC", one_line(typed))
    if not any(unicodedata.category(char)[0] in "LNSP" for char in name):
        raise Refusal(f"The {what} is empty. Type at least one letter.")
    return within(name, limit, what)


def clean_text(typed: str, limit: int, what: str) -> str:
    lines = (_UNPRINTABLE.sub("", line).rstrip() for line in typed.splitlines())
    return within("\n".join(lines).strip(), limit, what)


def within(text: str, limit: int, what: str) -> str:
    if len(text) > limit:
        raise Refusal(f"The {what} has {len(text):,} characters. Shorten it to {limit:,} or fewer.")
    return text


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def listing(items: Iterable[object], last: str = "and") -> str:
    *rest, final = [str(item) for item in items] or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def signed(number: int) -> str:
    """A modifier as it follows a roll: ` + 3`, ` − 1`, or nothing for zero."""
    return f" {'+' if number > 0 else '−'} {abs(number)}" if number else ""


def mention(user: int) -> str:
    return f"<@{user}>"


def relative(moment: float) -> str:
    """A time that Discord shows as "in 3 hours" or "2 days ago"."""
    return f"<t:{int(moment)}:R>"
