from pathlib import Path

import pytest
from hypothesis import settings

import cogs
import rulesets

# Tiny is installed as any game is: a folder among the rulesets and a module among the cogs.
rulesets.__path__.append(str(Path(__file__).parent / "tiny" / "rulesets"))
cogs.__path__.append(str(Path(__file__).parent / "tiny" / "cogs"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
async def chat(tmp_path):
    """The real bot on the simulator. Every request is checked against Discord's limits."""
    from bot.demo.script import stage
    from tests.support.chat import Chat

    (tmp_path / "data").mkdir()
    async with stage(tmp_path / "data", seed=1, folder=tmp_path) as players:
        yield Chat(players)


@pytest.fixture
async def party(chat):
    """A game of Tiny with three players and an ogre."""
    await chat("""
        gm: /game start ruleset:tiny
        dice: 2 2 2
        ann: /character create name:Kya quick:true
        bo: /character create name:Bo quick:true
        cy: /character create name:Chen quick:true
        gm: /npc add name:Ogre stats:"Hearts 9"
    """)
    return chat


@pytest.fixture
async def fight(party):
    """The same, in round 1: Kya 6, Bo 5, Ogre 3, Chen 1."""
    await party("dice: 6 5 1 3\ngm: /encounter start")
    return party
