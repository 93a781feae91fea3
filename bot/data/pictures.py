"""Portraits in exports, and clearing out those that nothing shows any more."""

import asyncio
import hashlib
import io
import re
from collections.abc import Iterable

from msgspec import Struct
from sqlalchemy import delete, select

from bot import portraits
from bot.data.packing import Packer
from models.server import Server
from models.store import Store
from models.tables import Picture, Record
from rulesets.core.records import encode
from rulesets.core.refusal import Refusal

PAGE = 20
BYTES = 2**19
_SHOWN = re.compile(r'"portrait":"(\w+)"')


class Portrait(Struct, forbid_unknown_fields=True):
    digest: str
    webp: bytes


def vet(data: bytes) -> str:
    """The digest of a picture such as the bot stores. It is kept as it is, since encoding it again would blur it."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(data), formats=("WEBP",)) as image:
            if len(data) <= BYTES and max(image.size) <= portraits.SIDE and not getattr(image, "is_animated", False):
                image.load()
                return hashlib.sha256(data).hexdigest()[:32]
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        pass
    raise Refusal("The portrait is not one that the bot exported. Remove it, and add one with `/character edit`.")


async def pack(store: Store, key: int, digests: Iterable[str], packer: Packer) -> None:
    wanted = sorted(set(filter(None, digests)))
    for start in range(0, len(wanted), PAGE):
        async with store.open(key) as server:
            found = await server.pictures(wanted[start : start + PAGE])
        await asyncio.to_thread(packer.add, "portraits", (encode(Portrait(*pair)) for pair in sorted(found.items())))


async def sweep(server: Server) -> None:
    """Delete each picture that no character has, and that no undo could bring back."""
    bodies = await server.connection.scalars(select(Record.body).where(Record.body.contains('"portrait":')))
    shown = {digest for body in bodies for digest in _SHOWN.findall(body)}
    unused = set(await server.connection.scalars(select(Picture.digest))) - shown
    await server.commit({}, also=[delete(Picture).where(Picture.digest == digest) for digest in unused])
