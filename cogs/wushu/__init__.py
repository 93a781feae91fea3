"""Avatar Wushu's commands."""

from cogs.wushu.enemies import WushuEnemies
from cogs.wushu.heroes import WushuHeroes

__all__ = ["WushuEnemies", "WushuHeroes"]
