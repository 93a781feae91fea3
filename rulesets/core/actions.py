"""Performing an action with its narration, now or when its turn comes."""

from random import Random

from rulesets.core import prompts
from rulesets.core.chance import Chance
from rulesets.core.narration import narrate
from rulesets.core.post import Form, Input
from rulesets.core.refusal import NoMatch, Refusal
from rulesets.core.ruleset import Action
from rulesets.core.state import Character, Composing, Phase, Queued
from rulesets.core.table import Table
from rulesets.core.text import STORY_LIMIT, clean_text

OPEN_FORM = ("...", "…")
NARRATION = Input("say", "What happens?", long=True, limit=4000, hint="[[1d6]] in the text is rolled.")


def perform(table: Table, actor: Character, action: Action, say: str = "") -> None:
    table.cast.need_here(actor)
    headline = len(table.public.lines) + 1
    with table.resolving(actor.id, aside=not action.on_turn):
        action.perform(table, actor)
    if say:
        table.public.lines[headline:headline] = narrate(table, actor, say)


def submit(table: Table, actor: Character, action: Action, say: str | None, queue: bool) -> None:
    """Take an action as a slash command gave it."""
    say = clean_text(say or "", STORY_LIMIT, "narration")
    if say in OPEN_FORM:
        # Refuse now, if at all, and not after a long text has been typed.
        _rehearse(table, actor, action, "", queue)
        table.records.put(table.rules.composing, table.user, Composing(action, actor.id, queue))
        table.form = Form("Narration", "narrated", [NARRATION])
    elif _is_early(table, actor, action, queue):
        _rehearse(table, actor, action, say, queue)
        prompts.plan_of(table, actor).queued = Queued(action, say, table.user)
        table.whisper(f"Queued for {actor.bold}'s next turn. `/orders` shows it and can cancel it.")
    else:
        perform(table, actor, action, say)


def submit_narrated(table: Table, say: str) -> None:
    pending = table.records.get(table.rules.composing, table.user)
    if pending is None or pending.action is None:
        raise Refusal("That form's action has already been taken. Give the command again.")
    table.records.delete(table.rules.composing, table.user)
    actor = table.cast.get(pending.actor)
    table.cast.need_control(actor)
    submit(table, actor, pending.action, "" if say.strip() in OPEN_FORM else say, pending.queue)


def fire_queued(table: Table, actor: Character) -> bool:
    plan = table.records.get(table.rules.plans, actor.id)
    if plan is None or plan.queued is None:
        return False
    queued, plan.queued = plan.queued, None
    try:
        with table.attempt():
            table.tell(f"-# {actor}'s queued action")
            perform(table, actor, queued.action, queued.say)
    except Refusal as refusal:
        # A refusal is worded for its asker, and could give a hidden NPC's numbers away.
        reason = "" if actor.hidden else f" {refusal}"
        table.tell(f"{actor.bold}'s queued action is no longer possible.{reason}")
        if queued.say:
            table.records.put(table.rules.composing, queued.by, Composing(actor=actor.id, say=queued.say))
            table.tell("-# Its narration is kept for the next action taken with **Act**.")
    return True


def _is_early(table: Table, actor: Character, action: Action, queue: bool) -> bool:
    if not (queue and action.on_turn):
        return False
    table.order.need_member(actor)
    return not table.order.turns(actor, Phase.OPEN)


def _rehearse(table: Table, actor: Character, action: Action, say: str, queue: bool) -> None:
    """Try an action and take it back. One that is early can only be faulted for a name that fits nothing."""
    early = _is_early(table, actor, action, queue)
    chance, table.dice.chance = table.dice.chance, Chance(Random(0))
    try:
        with table.attempt(keep=False):
            if say:
                narrate(table, actor, say)
            try:
                if early:
                    for turn in table.order.turns(actor)[:1]:
                        turn.phase = Phase.OPEN
                    table.rules.start_turn(table, actor)
                perform(table, actor, action)
            except Refusal as refusal:
                if not early or isinstance(refusal, NoMatch):
                    raise
    finally:
        table.dice.chance = chance
