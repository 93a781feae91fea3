"""Dice. These commands need no game, and work in DMs and as a user-installed app."""

from cogs.dice.odds import Odds
from cogs.dice.rolling import Rolling

__all__ = ["Odds", "Rolling"]
