"""One command from start to finish: its effect, whatever follows without a person, and who is next."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from msgspec import Struct

from rulesets.core import flow, macros, pace, undo, waits
from rulesets.core.encounters import FOUGHT
from rulesets.core.records import Changes, Kind
from rulesets.core.state import GAME
from rulesets.core.table import Table
from rulesets.core.text import relative

R = TypeVar("R")


class Outcome(Struct, Generic[R]):
    result: R
    changes: Changes
    text: str
    """What happened in public, without the lines on who is next."""
    moved: bool
    """The game has changed in public."""
    journalled: bool


def run(table: Table, command: Callable[[Table], R]) -> Outcome[R]:
    result = command(table)
    changed = table.records.changed()
    if changed and table.kind != "undo" and not table.game.ended:
        flow.settle(table)
    lines = table.public.lines
    text = "\n".join(lines).strip()
    headline = next((line for line in lines if line and not line.startswith("-#")), text.partition("\n")[0])
    if changed:
        _announce(table)
    journalled = changed or bool(table.dice.log) or table.kind != "play"
    if journalled:
        _ = table.entry
    changes = table.records.changes()
    if changed and table.undoable:
        changes |= undo.remember(table, changes, headline)
    return Outcome(result, changes, text, changed and bool(table.public), journalled)


def undoable_kinds(table: Table) -> dict[str, Kind[Any]]:
    kinds: list[Kind[Any]] = [GAME, FOUGHT, macros.SHARED, *table.rules.kinds]
    return {kind.name: kind for kind in kinds}


def undo_last(table: Table) -> None:
    before = table.game
    undo.undo(table, undoable_kinds(table))
    if (before.ended, before.settings) != (table.game.ended, table.game.settings):
        pace.restart_all(table)


def _announce(table: Table) -> None:
    if table.game.ended:
        pace.restart_all(table)
        return
    current = waits.current(table)
    played = bool(table.public) or bool(table.asked)
    new = pace.follow(table, current, played)
    if not new and not played:
        return
    offers = waits.offers(table, new=True)
    waits.show(table, table.public, [*offers, *current])
    if due := pace.deadline(table):
        table.tell(f"-# The deadline is {relative(due)}.")
    pinged = new + [wait for wait in offers if wait.prompt and wait.prompt.question.pings]
    table.public.pings += [user for wait in pinged for user in wait.users]
