"""Many servers' files, a few open at a time."""

import asyncio
import threading

from models.store import Store


async def test_open_files_are_bounded_and_none_is_closed_in_use(tmp_path):
    store, threads = Store(tmp_path, limit=3), threading.active_count()

    async def count_up(key):
        async with store.open(key) as server:
            await server.load()
            before = int(server.shelves[0].get("n", {}).get(0, b"0"))
            await asyncio.sleep(0)
            await server.commit({(0, "n", 0): str(before + 1).encode()})

    await asyncio.gather(*(count_up(key) for _ in range(3) for key in range(1, 9)))
    for key in range(1, 10):
        await count_up(key)
    connections = [t for t in threading.enumerate()[threads:] if "_connection_worker" in t.name]
    for thread in connections[:-3]:
        thread.join(1)
    assert sum(thread.is_alive() for thread in connections) <= 3
    for key in range(1, 9):
        async with store.open(key) as server:
            await server.load()
            assert server.shelves[0] == {"n": {0: b"4"}}
    await store.close()
