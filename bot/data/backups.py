"""The host's backups: a dated folder with a copy of each data file. Everything here blocks."""

import re
import shutil
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from bot.settings import HostError
from models import schema
from models.store import SUFFIX

Report = Callable[[str], None]

_DATA_FILE = re.compile(rf"(direct-)?\d+{re.escape(SUFFIX)}")
_PREFIX = "turnkeeper-"
_COUNTER = "kind = 'ids' AND shelf = 0"


def data_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob(f"*{SUFFIX}") if _DATA_FILE.fullmatch(path.name))


def _stamp() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"[:-3]


def _progress(number: int, files: Sequence[Path], outcome: str) -> str:
    return f"[{number}/{len(files)}] {files[number - 1].name} {outcome}"


def _size(path: Path) -> str:
    return f"({path.stat().st_size / 2**20:.1f} MB)"


def _set_mode(path: Path, mode: str) -> None:
    with closing(schema.connect(path, write=True)) as connection:
        connection.execute(f"PRAGMA journal_mode={mode}")


def back_up(data: Path, into: Path, report: Report) -> tuple[Path, list[str]]:
    """Returns the new folder, and the names of the damaged files, which are not in it."""
    files = data_files(data)
    if not files:
        raise HostError(f"There are no data files in {data}; set TURNKEEPER_DATA to the folder that the bot uses.")
    # It takes its real name last, so a backup that was cut short cannot pass for a whole one.
    folder = into / f"{_PREFIX}{_stamp()}.partial"
    damaged = []
    try:
        folder.mkdir(mode=0o700, parents=True)
        for number, path in enumerate(files, 1):
            copy = folder / path.name
            try:
                schema.copy(path, copy)
                # One self-contained file, which can be read from a read-only disk.
                _set_mode(copy, "DELETE")
                schema.verify(copy)
                report(_progress(number, files, f"copied {_size(copy)}"))
            except schema.Unusable as error:
                copy.unlink(missing_ok=True)
                damaged.append(path.name)
                report(_progress(number, files, f"{error}, and is left out"))
        return folder.rename(folder.with_suffix("")), damaged
    except (OSError, sqlite3.Error) as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise HostError(f"The backup into {into} failed ({error}); check its free space and permissions.") from None


def find(backup: Path) -> list[Path]:
    """The files in a backup, or the one file given."""
    if backup.suffix == ".partial":
        raise HostError(f"{backup} is a backup that never finished; choose another.")
    if backup.is_file() and _DATA_FILE.fullmatch(backup.name):
        return [backup]
    if files := data_files(backup):
        return files
    dated = sorted(path for path in backup.glob(f"{_PREFIX}*") if not path.suffix)
    hint = f"name one of the backups in it, such as {dated[-1]}" if dated else "give a folder that `backup` made"
    raise HostError(f"{backup} is not a backup; {hint}.")


def restore(files: Sequence[Path], data: Path, report: Report) -> None:
    """Nothing is replaced until every file has been copied and checked. The bot must not be running."""
    if files[0].parent.resolve() == data.resolve():
        raise HostError(f"{data} is the data folder itself; give a folder that `backup` made.")
    staged = [data / f"{path.name}.restoring" for path in files]
    try:
        for number, (path, copy) in enumerate(zip(files, staged, strict=True), 1):
            try:
                schema.copy(path, copy)
                schema.need_known(schema.verify(copy))
            except schema.Unusable as error:
                raise HostError(f"{path} {error}, so nothing was restored.") from None
            _keep_counter(data / path.name, copy)
            _set_mode(copy, "WAL")
            report(_progress(number, files, f"checked {_size(copy)}"))
        aside = f".before-restore-{_stamp()}"
        for path, copy in zip(files, staged, strict=True):
            # The old file's log goes with it: SQLite would apply it to the new one.
            for ending in ("-wal", "-shm", ""):
                with suppress(FileNotFoundError):
                    (data / f"{path.name}{ending}").rename(data / f"{path.name}{aside}{ending}")
            copy.rename(data / path.name)
    except (OSError, sqlite3.Error) as error:
        raise HostError(f"Restoring into {data} failed ({error}); check its free space and permissions.") from None
    finally:
        for copy in staged:
            copy.unlink(missing_ok=True)


def _keep_counter(current: Path, copy: Path) -> None:
    """Buttons made since the backup are still in Discord, and their ids must not come to mean something else."""
    last = f"SELECT json_extract(body, '$.last') FROM records WHERE {_COUNTER}"
    try:
        with closing(schema.connect(current, write=True)) as connection:
            found = connection.execute(last).fetchone()
    except sqlite3.DatabaseError:
        return
    if found:
        with closing(schema.connect(copy, write=True)) as connection, connection:
            newest = "json_set(body, '$.last', max(?, json_extract(body, '$.last')))"
            connection.execute(f"UPDATE records SET body = {newest} WHERE {_COUNTER}", found)
