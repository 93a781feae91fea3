"""Time a 100,000-entry transcript, and a roll made in the same server meanwhile. Not a test, and Unix only.

Run it with `python -m tests.bot.story.measure_transcript`. It stops short of uploading.
"""

import asyncio
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

import tests.conftest  # noqa: F401  (installs Tiny)
from bot.client import Turnkeeper
from bot.settings import Settings
from bot.story import journal, recap, scribe, transcript
from models.journal import Entry
from rulesets.core import games
from rulesets.core.state import IDS
from rulesets.core.table import Origin

ENTRIES, SERVER, CHANNEL, START = 100_000, 1, 10, 1_767_225_600
TEXT = (
    "**Kya** wounds **Zhao** with Water Bending\n"
    f"> {'She whips the moat into a spear of ice. ' * 5}\n"
    "Rank 5: **1 3 4 5** ~~6~~ → 4 successes against DC 3 + 1. **Hit.**\n"
    "Zhao ♥♥♡♡ 4 → 2 · Water Bending 5 → 4 (exhausted) · <@1>"
)


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


async def command(bot, play):
    async with bot.store.open(SERVER) as server:
        return await bot.desk.commit(server, await bot.desk.lay(server, Origin(1, CHANNEL, time.time())), play)


async def fill(bot):
    table = (await command(bot, lambda table: games.start(table, "tiny", "Long", CHANNEL))).table
    async with bot.store.open(SERVER) as server:
        for first in range(10, ENTRIES + 10, 500):
            ids = range(first, first + 500)
            rows = [
                Entry(n, table.game.id, CHANNEL, False, 1, START + 300 * n, "play", TEXT, "{}", "[]", n, n) for n in ids
            ]
            await server.commit({}, rows)
    await command(bot, lambda table: setattr(table.records.ensure(IDS), "last", ENTRIES + 10))
    return table


async def roll_while(bot, going):
    """Milliseconds from when each roll arrives until it is on disk."""
    taken = []
    while going(taken):
        due = time.perf_counter() + 0.02
        await asyncio.sleep(0.02)
        await command(bot, lambda table: table.dice.roll(1, 20))
        taken.append(1000 * (time.perf_counter() - due))
    return f"median {statistics.median(taken):.1f} ms, worst {max(taken):.1f} ms, of {len(taken)}"


async def write(bot, table):
    sizes = []
    async for part in transcript.parts(journal.pages(bot.store, SERVER, table), scribe.cover_of(table, {}), 10 * 2**20):
        sizes.append([len(file.data) / 2**20 for file in part.files])
        part.files.clear()
    return sizes


async def main(folder):
    bot = Turnkeeper(Settings.model_construct(data=folder, shard_count=1))
    table = await fill(bot)
    print("A roll alone:", await roll_while(bot, lambda taken: len(taken) < 200))
    memory, started = peak_megabytes(), time.perf_counter()
    writing = asyncio.create_task(write(bot, table))
    print("A roll during the transcript:", await roll_while(bot, lambda _: not writing.done()))
    sizes = writing.result()
    print(f"The transcript: {time.perf_counter() - started:.1f} s, {len(sizes)} parts")
    print(f"Largest file {max(map(max, sizes)):.2f} MiB, largest request {max(map(sum, sizes)):.2f} MiB")
    print(f"Peak memory: {memory:.0f} MB before, {peak_megabytes():.0f} MB after")
    async with bot.store.open(SERVER) as server:
        for name, look in {
            "/recap": lambda: recap.opening(server, table, None),
            "/recap since:365d": lambda: journal.last_until(server, table, START),
            "Finding the oldest post": lambda: journal.said(server, CHANNEL, 10),
            "Finding an added message": lambda: journal.added(server, 1, 10),
        }.items():
            await look()
            started = time.perf_counter()
            await look()
            print(f"{name}: {1000 * (time.perf_counter() - started):.1f} ms")
    await bot.store.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
