"""`/roll`: typed dice, macros and skills, in the open or in secret."""

import re

from rulesets.core import actions, dice, macros, members, prompts
from rulesets.core.dice.scanner import Misread
from rulesets.core.dice.tree import Roll, Values
from rulesets.core.names import match, nearest
from rulesets.core.post import Button, Option, route
from rulesets.core.refusal import NoMatch, Refusal
from rulesets.core.ruleset import Check
from rulesets.core.state import GAME, Character
from rulesets.core.table import Table
from rulesets.core.text import echo, listing, mention, one_line, plain

RECENT = 10
_WORDS = re.compile(r"[^\W\d][^-+*/;#\[\]<>=]*")
_OPEN_VALUE = re.compile(r"(.*[-+*/(<>=] ?|)\[?[^\[\]\d]*")


def roller(table: Table, named: str | None) -> Character | None:
    """Whose sheet a roll reads."""
    if named:
        return table.cast.actor(named)
    return table.cast.active(table.user) if table.has_game else None


def values_for(table: Table, who: Character | None, typed: str) -> Values:
    wanted = any(mark in text for text in (typed, *dict(macros.usable(table)).values()) for mark in "[［")
    return table.rules.values(table, who) if who and wanted else None


def read(table: Table, typed: str, who: Character | None) -> Roll | str:
    """A roll, or the name of the skill that was typed instead."""
    known = macros.usable(table)
    try:
        return dice.parse(typed, known)
    except Misread:
        if not _WORDS.fullmatch(typed.strip()) or re.match(r"\s*d\s*[\d%]", typed, re.IGNORECASE):
            raise
    skills = [skill.value for skill in table.rules.skills(table, who)] if who else []
    try:
        return match(typed, skills, "skill")
    except NoMatch:
        names = nearest(typed, [*skills, *dict(known)])
        near = f" Nearest: {listing((f'**{plain(name)}**' for name in names), 'or')}." if names else ""
        raise NoMatch(f"{echo(typed)} is not dice such as `2d6+3`, a macro or one skill of yours.{near}") from None


def roll(table: Table, typed: str, secret: bool, named: str | None = None) -> None:
    who = roller(table, named)
    wanted = read(table, typed, who)
    member = table.records.ensure(members.MEMBER, table.user)
    if len(typed := one_line(typed)) <= 100:
        member.recent = [typed, *(old for old in member.recent if old != typed)][:RECENT]
    name = who.bold if who else mention(table.user)
    if isinstance(wanted, Roll):
        values = values_for(table, who, typed)
        rolled = dice.roll(wanted, table.dice, values)
        masked = who is not None and who.hidden and values is not None and not secret
        lines = [f"**{one.total}**" if masked else one.text for one in rolled]
        lines = [f"🎲 {name} rolls {lines[0]}"] if len(lines) == 1 else [f"🎲 {name} rolls", *map(_inert, lines)]
        lines += [f"-# {note}" for note in wanted.notes if sum(map(len, lines)) < 1700]
    else:
        assert who is not None
        if not secret:
            actions.perform(table, who, Check(wanted))
            return
        lines = _secret_check(table, who, wanted)
    table.kind, table.detail = "secret" if secret else "roll", {"dice": typed, "as": who.name if named and who else ""}
    again = Button("Roll again", route("again", table.entry))
    if secret:
        table.detail["result"] = "\n".join(lines)
        table.tell(f"🎲 {name} rolls in secret.")
        table.public.rows.append(secret_buttons(table.entry))
        table.whisper(*lines)
        table.private.rows.append([again])
    else:
        table.tell(*lines)
        table.public.rows.append([again])


def secret_buttons(entry: int) -> list[Button]:
    return [Button(label, route("secret", entry, label)) for label in ("Peek", "Reveal")]


def _inert(line: str) -> str:
    """A line that starts with a minus would be shown as a list item."""
    return f"\\{line}" if line.startswith("-") else line


def _secret_check(table: Table, who: Character, skill: str) -> list[str]:
    """A check that changes nothing and asks nothing, since either would give its result away."""
    with table.attempt(keep=False):
        actions.perform(table, who, Check(skill))
        while asked := [prompt for prompt in prompts.blocking(table) if prompt.id in table.asked]:
            prompts.fall_back(table, asked[0])
        lines, rolled = list(table.public.lines), list(table.dice.log)
    table.dice.log += rolled
    return lines


def again(table: Table, by: int, detail: dict[str, str]) -> None:
    if table.user != by:
        raise Refusal(f"Only {mention(by)} can roll that again. Use `/roll` for one of your own.")
    roll(table, detail["dice"], "result" in detail, detail["as"])


def uncover(table: Table, by: int, game_id: int, detail: dict[str, str], reveal: bool) -> None:
    game = table.records.get(GAME, game_id)
    if table.user != by and not (game and table.user in game.gms):
        raise Refusal(f"That roll is for {mention(by)}{' and the GMs' if game else ''} alone.")
    if not reveal:
        table.whisper(detail["result"])
    elif "revealed" in detail:
        raise Refusal("That roll has been revealed already. **Peek** shows it again.")
    else:
        table.kind = "roll"
        table.tell(f"{mention(table.user)} reveals a secret roll.", detail["result"])


def suggestions(table: Table, typed: str, named: str | None) -> list[Option]:
    who, typed = roller(table, named), one_line(typed)
    # What was typed comes first, or pressing Enter would swap it for a suggestion.
    found = [Option(typed, typed)] if typed else []
    found += [Option(name, name, body) for name, body in reversed(macros.usable(table))]
    found += [Option(old, old, "recent") for old in members.of(table, table.user).recent]
    if who and table.cast.can_see(who):
        found += table.rules.skills(table, who)
        if before := _OPEN_VALUE.fullmatch(typed):
            for name, value in table.rules.values(table, who).items():
                text = f"{before[1] or ('' if typed.startswith('[') else '1d20+')}[{name}]"
                found.append(Option(text, text, str(value)))
    first: dict[str, Option] = {}
    for option in found:
        first.setdefault(option.value, option)
    return list(first.values())
