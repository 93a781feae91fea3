"""Making and migrating a server's file."""

import asyncio
import os
import shutil

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import NullPool, create_engine

from bot.demo.script import ScriptError
from bot.demo.simulator import SERVER_ID
from models import schema
from models.store import Store
from models.tables import Base
from tests.bot.data.scenes import sql

NEXT = """
from alembic import op
revision, down_revision = "next", {head!r}
def upgrade():
    op.execute("CREATE TABLE added (x)")
    op.execute("UPDATE records SET body = 'new'")
    {then}
"""


@pytest.fixture
def path(tmp_path):
    schema.prepare(path := tmp_path / "1.sqlite3")
    sql(path, "INSERT INTO records VALUES (1, 'note', 0, 'old')")
    return path


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Install a later version, with one more migration."""

    def install(then=""):
        scripts = shutil.copytree(schema.SCRIPTS, tmp_path / "migrations")
        (scripts / "versions" / "next.py").write_text(NEXT.format(head=schema.HEAD, then=then))
        monkeypatch.setattr(schema, "SCRIPTS", scripts)
        monkeypatch.setattr(schema, "HEAD", "next")

    return install


def test_the_migrations_make_what_the_models_declare(path):
    with create_engine(f"sqlite:///{path}", poolclass=NullPool).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_head_is_alembics_head():
    assert ScriptDirectory(schema.SCRIPTS).get_heads() == [schema.HEAD]


async def test_many_files_can_be_made_at_once(tmp_path):
    paths = [tmp_path / f"{number}.sqlite3" for number in range(16)]
    await asyncio.gather(*(asyncio.to_thread(schema.prepare, path) for path in paths))
    assert [schema.verify(path) for path in paths] == [schema.HEAD] * 16


def test_a_file_is_copied_privately_before_it_is_migrated(path, release):
    old = schema.HEAD
    release()
    schema.prepare(path)
    copy = path.with_name("1.sqlite3.before-next")
    assert (schema.revision(path), sql(path, "SELECT body FROM records")) == ("next", [("new",)])
    assert (schema.revision(copy), sql(copy, "SELECT body FROM records")) == (old, [("old",)])
    assert copy.stat().st_mode & 0o777 == 0o600


def test_a_failed_migration_leaves_nothing_half_done(path, release, tmp_path):
    release("1 / 0")
    before = sql(path, "SELECT * FROM sqlite_master"), schema.revision(path)
    for file in (path, tmp_path / "2.sqlite3"):
        with pytest.raises(ZeroDivisionError):
            schema.prepare(file)
    assert (sql(path, "SELECT * FROM sqlite_master"), schema.revision(path)) == before
    assert sql(path, "SELECT body FROM records") == [("old",)]
    assert sql(tmp_path / "2.sqlite3", "SELECT * FROM sqlite_master") == []


def test_a_file_with_a_damaged_page_is_not_migrated(path, release):
    release()
    path.write_bytes(damaged := path.read_bytes()[:-4096] + b"\xff" * 4096)
    with pytest.raises(schema.Unusable, match="damaged"):
        schema.prepare(path)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("cause", ["is damaged", "was written by a newer Turnkeeper"])
async def test_an_unusable_file_is_left_untouched_and_affects_only_its_server(party, cause):
    store = party.simulator.bot.store
    await store.release(SERVER_ID)
    path = store.path(SERVER_ID)
    if cause == "is damaged":
        path.write_bytes(b"rubbish" + path.read_bytes())
    else:
        sql(path, "UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    await party("restart:")
    with pytest.raises(ScriptError):
        await party("ann: /pass")
    assert party.stage.last.private and f"data file {cause}" in party.stage.last
    assert "rolls" in await party("ann in dm: /roll dice:1d6")
    assert path.read_bytes() == before


async def test_data_files_are_private_whatever_the_umask(tmp_path):
    store, umask = Store(tmp_path), os.umask(0)
    try:
        async with store.open(1) as server:
            await server.commit({(1, "note", 0): b"{}"})
            modes = {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()}
    finally:
        os.umask(umask)
        await store.close()
    assert modes == {f"1.sqlite3{ending}": 0o600 for ending in ("", "-wal", "-shm")}
