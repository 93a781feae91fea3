"""Making a server's file and bringing it up to date. It blocks, so call it off the event loop."""

import os
import sqlite3
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import migrations

HEAD = "0001"
"""The newest revision. Reading a file's stamp by SQL is far quicker than asking Alembic; a test ties the two."""
SCRIPTS = Path(migrations.__file__).parent

# Alembic keeps its context in module globals, so two runs in one process corrupt each other.
_ALEMBIC = threading.Lock()
_blanks: dict[str, bytes] = {}


class Unusable(Exception):
    """A file that must be left as it is. The message says why, to follow the words "its data file"."""


def connect(path: Path, *, write: bool = False) -> sqlite3.Connection:
    """Open a file that exists."""
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode={'rw' if write else 'ro'}", uri=True)


@contextmanager
def _noticing_damage() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise Unusable("is damaged") from error
        raise


def revision(path: Path) -> str | None:
    """A file's stamp, or None if it is new."""
    with _noticing_damage(), closing(connect(path, write=True)) as connection:
        if not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            return None
        stamps = connection.execute("SELECT version_num FROM alembic_version").fetchall()
    if len(stamps) != 1:
        raise Unusable("is damaged")
    return str(stamps[0][0])


def verify(path: Path) -> str | None:
    """A file's stamp, once every page of it has been read and found sound."""
    with _noticing_damage(), closing(connect(path, write=True)) as connection:
        if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise Unusable("is damaged")
    return revision(path)


def need_known(found: str | None) -> None:
    if found not in (None, HEAD):
        from alembic.script import ScriptDirectory

        if found not in {script.revision for script in ScriptDirectory(SCRIPTS).walk_revisions()}:
            raise Unusable("was written by a newer Turnkeeper")


def copy(source: Path, target: Path) -> None:
    """A consistent copy, even of a file that is being written to."""
    partial = target.with_name(target.name + ".partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        with (
            _noticing_damage(),
            closing(connect(source, write=True)) as origin,
            closing(connect(partial, write=True)) as duplicate,
        ):
            origin.backup(duplicate)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def prepare(path: Path) -> None:
    if not path.exists():
        _write_new(path)
    elif (found := revision(path)) != HEAD:
        with _ALEMBIC:
            _upgrade(path, found)


def blank() -> bytes:
    """What Alembic makes of an empty file. A run takes 20 ms and leaves garbage, so new servers share one."""
    with _ALEMBIC:
        if HEAD not in _blanks:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, HEAD)
                path.touch()
                _upgrade(path, None)
                _blanks[HEAD] = path.read_bytes()
        return _blanks[HEAD]


def fetch_blank() -> None:
    """Have another process make the blank. Once imported, Alembic holds 14 MB for as long as the bot runs."""
    code = "import sys; from models.schema import blank; sys.stdout.buffer.write(blank())"
    with _ALEMBIC:
        made = subprocess.run(
            [sys.executable, "-c", code], cwd=Path(__file__).parents[1], capture_output=True, check=True
        )
        _blanks[HEAD] = made.stdout


def _write_new(path: Path) -> None:
    # SQLite gives the -wal and -shm files this file's permissions.
    partial = path.with_name(path.name + ".partial")
    partial.touch(mode=0o600)
    with partial.open("wb") as file:
        file.write(blank())
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def _upgrade(path: Path, found: str | None) -> None:
    from alembic import command
    from alembic.config import Config
    from sqlalchemy import NullPool, create_engine

    config = Config()
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    if found is not None:
        need_known(found)
        verify(path)
        copy(path, path.with_name(f"{path.name}.before-{HEAD}"))
    engine = create_engine("sqlite://", creator=lambda: connect(path, write=True), poolclass=NullPool)
    with engine.connect() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        # The driver begins no transaction for DDL, and a failure would leave half a schema.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        connection.commit()
