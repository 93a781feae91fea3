"""What the buttons under a turn or a question do. Each click checks again who may do it and whether it is stale."""

from collections.abc import Mapping, Sequence

from rulesets.core import actions, encounters, prompts, waits
from rulesets.core.post import Button, Form, Input, Option, Select, offer, route
from rulesets.core.refusal import Refusal
from rulesets.core.ruleset import Action, Hold, Pass
from rulesets.core.state import Composing, Phase, Turn
from rulesets.core.table import Table
from rulesets.core.text import clean_text, clip, listing, plain, quote, unmarked

_GONE = "That turn has moved on. `/status` shows who is up, with fresh buttons."


def _typed(table: Table, option: Option, target: str, typed: Mapping[str, str]) -> str | None:
    """The text that an option asks for, or None after opening its form."""
    if option.ask is None:
        return ""
    if option.ask.key not in typed:
        table.form = Form(option.label, target, [option.ask])
        return None
    return typed[option.ask.key]


def _chosen(options: Sequence[Option], value: str) -> Option:
    for option in options:
        if option.value == value:
            return option
    raise Refusal("That choice is no longer open. `/status` shows the current ones.")


def answer(table: Table, ids: str, value: str, typed: Mapping[str, str]) -> None:
    prompt = prompts.claim(table, [int(number) for number in ids.split(",")])
    option = _chosen(prompts.options(table, prompt), value)
    text = _typed(table, option, route("answer", prompt.id, value), typed)
    if text is not None:
        prompts.resolve(table, prompt, value, text)
        if not table.public and not table.private:
            table.whisper(f"Noted: {plain(option.label)}.")


def always(table: Table, prompt_id: int, value: str) -> None:
    prompt = prompts.claim(table, [prompt_id])
    who = table.cast.get(prompt.who)
    order = _chosen(prompt.question.orders(table, who), value)
    prompts.plan_of(table, who).orders[prompt.question.topic] = order.value
    if not prompts.obey(table, prompt):
        table.whisper("That order is saved, but it does not settle this question. Answer this one yourself.")


def questions(table: Table, chosen: int = 0) -> None:
    """Show the asker one question in full, or the list to choose from."""
    live = prompts.live(table)
    mine = [p for p in live if (p.id == chosen or not chosen) and (table.is_gm or prompts.is_mine(table, p))]
    if not mine:
        raise Refusal("No question here is waiting for you. `/status` shows who is awaited.")
    if not table.is_gm and mine[0].question.blocking:
        mine = mine[:1]
    texts = [prompt.question.text(table, prompts.subject(table, prompt)) for prompt in mine]
    if len(mine) == 1:
        table.whisper(texts[0][:1].upper() + texts[0][1:])
        table.private.rows += waits.prompt_rows(table, mine[0])
        return
    options = [Option(str(p.id), clip(unmarked(text), 100)) for p, text in zip(mine, texts, strict=True)]
    table.whisper("Which question?")
    table.private.rows.append(Select("Choose one", "questions", options[:25]))


def _up(table: Table, span: str) -> list[Turn]:
    first, _, last = span.partition("-")
    turns = table.fight.turns if table.fighting else []
    return [t for t in turns if t.phase in (Phase.OPEN, Phase.HELD) and int(first) <= t.id <= int(last or first)]


def _claim_turn(table: Table, span: str) -> Turn:
    up = _up(table, span)
    if not up:
        raise Refusal(_GONE)
    for turn in up:
        if table.cast.is_mine(table.cast.get(turn.who)):
            return turn
    first, _, last = span.partition("-")
    if first != (last or first):
        names = listing(table.cast.get(turn.who).bold for turn in up[:8])
        raise Refusal(f"None of your characters is up. Still to post: {names}.")
    table.cast.need_control(table.cast.get(up[0].who))
    return up[0]


def pass_turn(table: Table, span: str, first: int) -> None:
    """`first` is the first turn that the button was made for, so a doubled click cannot pass the next as well."""
    turn = _claim_turn(table, span)
    mine = [t for t in table.fight.turns if table.cast.is_mine(table.cast.get(t.who))]
    if any(t.id == first and t.phase is not Phase.OPEN and t is not turn for t in mine):
        raise Refusal(_GONE)
    actions.perform(table, table.cast.get(turn.who), Pass())


def hold(table: Table, span: str, typed: Mapping[str, str]) -> None:
    turn = _claim_turn(table, span)
    option = Option("", "Hold", ask=Input("trigger", "What are you waiting for?"))
    if (trigger := _typed(table, option, route("hold", turn.id), typed)) is not None:
        actions.perform(table, table.cast.get(turn.who), Hold(trigger))


def open_menu(table: Table, span: str) -> None:
    turn = _claim_turn(table, span)
    walk_menu(table, turn.id, turn.actions, [], {})


def walk_menu(table: Table, turn_id: int, done: int, picks: list[str], typed: Mapping[str, str]) -> None:
    """Show the Act menu's next screen, or take the action that the picks add up to."""
    turn = _claim_turn(table, str(turn_id))
    if turn.actions != done:
        raise Refusal(_GONE)
    actor, kind = table.cast.get(turn.who), table.rules.composing
    here = route("menu", turn.id, done, *picks)
    screen = table.rules.menu(table, actor, [])
    for depth, pick in enumerate(picks, 1):
        if isinstance(screen, Action):
            raise Refusal(_GONE)
        chosen = [_chosen(screen.options, value) for value in pick.split(",")]
        text = _typed(table, chosen[0], here, typed)
        if text is None:
            return
        screen = table.rules.menu(table, actor, [*picks[:depth], text] if chosen[0].ask else picks[:depth])
    draft = table.records.get(kind, table.user)
    say = draft.say if draft and draft.actor == actor.id else ""
    if isinstance(screen, Action):
        if say:
            table.records.delete(kind, table.user)
        actions.perform(table, actor, screen, say)
        return
    table.whisper(f"{actor.bold} · {screen.title}", *quote(clip(say, 300)))
    rows = offer(screen.options[:75], here, "Choose…", 1, screen.most)
    moves = [Button("Edit narration" if say else "Add narration", route("narrate", turn.id, done, *picks))]
    if picks:
        moves.insert(0, Button("Back", route("menu", turn.id, done, *picks[:-1]) + "#back"))
    table.private.rows += [*rows, moves]


def narrate(table: Table, turn_id: int, done: int, picks: list[str], typed: Mapping[str, str]) -> None:
    actor, kind = _claim_turn(table, str(turn_id)).who, table.rules.composing
    box = actions.NARRATION
    if box.key not in typed:
        draft = table.records.get(kind, table.user)
        box = Input(box.key, box.label, draft.say if draft else "", box.hint, True, False, box.limit)
        table.form = Form("Narration", route("narrate", turn_id, done, *picks), [box])
        return
    say = clean_text(typed[box.key], box.limit, "narration")
    table.records.put(kind, table.user, Composing(actor=actor, say=say))
    walk_menu(table, turn_id, done, picks, {})


def conclude(table: Table, mark: int, end: bool) -> None:
    """The End encounter and Keep going buttons."""
    current = waits.current(table)
    if [wait.key for wait in current] != ["gm"] or mark not in [0, *(turn.id for turn in table.fight.turns)]:
        raise Refusal(prompts.STALE)
    (encounters.end if end else encounters.keep_going)(table)
