"""`turnkeeper`, pointed at a Discord on loopback: `python -m tests.support.launch PORT EXTRAS ARGUMENTS...`.

EXTRAS is a folder whose `rulesets` and `cogs` are installed beside the real ones.
"""

import sys
from pathlib import Path

import discord.gateway
import discord.http
import yarl

import cogs
import rulesets
from bot.cli import app

if __name__ == "__main__":
    _, port, extras, *arguments = sys.argv
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api/v10"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{port}/gateway")
    for package in (rulesets, cogs):
        package.__path__.append(str(Path(extras) / package.__name__))
    app(arguments, prog_name="turnkeeper")
