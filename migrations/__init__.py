"""Alembic revisions. `models.schema` runs them on each server's file when it is first used."""
