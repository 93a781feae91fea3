"""`/recap`: what happened since someone's last post, a screen at a time."""

from collections.abc import Iterable, Mapping

from bot.story import journal, markup
from bot.story.speech import STORY
from models.journal import Entry
from models.server import Server
from rulesets.core import waits
from rulesets.core.durations import read_duration
from rulesets.core.post import Button, Card, Post, route
from rulesets.core.table import Table
from rulesets.core.text import relative

ROOM = 3800
"""Characters on a page, which is one embed."""
EXCERPT = 700
ENTRIES = 15
LATER, EARLIER, LATEST = "later", "earlier", "latest"


def _excerpt(text: str) -> str:
    if len(text) <= EXCERPT:
        return text
    # Long narration is what gives way, since the result comes after it.
    lines, room = [], EXCERPT // 2
    for line in text.splitlines():
        if not line.startswith(">"):
            lines.append(line)
        elif room > 0:
            lines.append(line if len(line) < room else _cut(line, room))
            room -= len(line)
    return short if len(short := "\n".join(lines)) <= 2 * EXCERPT else _cut(short, 2 * EXCERPT)


def _cut(text: str, room: int) -> str:
    space = text.rfind(" ", room // 2, room)
    return text[: space if space > 0 else max(room, 2)].rstrip("\\") + " …"


def _item(entry: Entry, table: Table, server: int, names: Mapping[int, str]) -> str:
    notes = [relative(entry.at)]
    if entry.channel != table.channel:
        notes.append(f"<#{entry.channel}>")
    if entry.message:
        notes.append(f"[Jump](https://discord.com/channels/{server}/{entry.channel}/{entry.message})")
    return f"{_excerpt(markup.with_people(entry.text, names))}\n-# {' · '.join(notes)}"


def _fill(entries: Iterable[Entry], table: Table, server: int) -> dict[int, str]:
    names, room = markup.people(table), ROOM
    items: dict[int, str] = {}
    for entry in entries:
        item = _item(entry, table, server, names)
        room -= len(item) + 2
        if room < 0:
            break
        items[entry.id] = item
    return items


async def opening(server: Server, table: Table, since: str | None) -> Post:
    if since is not None:
        moment = max(0, table.now - read_duration(since))
        start, when = await journal.last_until(server, table, moment), f"since <t:{int(moment)}:f>"
    elif last := await journal.last_by_asker(server, table):
        start, when = last.id, f"since your last post, {relative(last.at)}"
        if last.kind == STORY:
            start = await journal.last_until(server, table, last.at)
    else:
        return await page(server, table, LATEST, 0, "You have not posted in this game yet, so here is the latest.")
    return await page(server, table, LATER, start, f"What has happened {when}:", f"Nothing has happened {when}.")


async def page(server: Server, table: Table, way: str, mark: int, lead: str = "", empty: str = "") -> Post:
    """The entries after or before the one marked, or the latest."""
    if way == LATER:
        found = await journal.after(server, table, mark, ENTRIES + 1)
    else:
        found = await journal.before(server, table, mark if way == EARLIER else None, ENTRIES + 1)
    items = _fill(found[:ENTRIES], table, server.key)
    more = len(found) > len(items)
    earlier, later = (mark > 0, more) if way == LATER else (more, way == EARLIER)

    def button(label: str, way: str, mark: int) -> Button:
        return Button(label, route("recap", table.game.id, way, mark), "primary" if way == LATER else "plain")

    post = Post([lead] if items else [empty or "There is nothing earlier in the story."])
    if items:
        text = "\n\n".join(item for _, item in sorted(items.items()))
        footer = "Ordinary chat is here only if someone used Add to story on it"
        post.cards.append(Card(table.game.name, text, footer=footer, colour=table.rules.colour))
    buttons = [button("Earlier", EARLIER, min(items, default=mark + 1))] if earlier else []
    if later:
        buttons += [button("Later", LATER, max(items, default=mark - 1)), button("Latest", LATEST, 0)]
    post.rows += [buttons] if buttons else []
    if not later and not table.game.ended:
        waits.show(table, post, waits.current(table))
    return post
