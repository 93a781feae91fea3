"""Records, the journal and pictures."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "records",
        sa.Column("shelf", sa.Integer, primary_key=True),
        sa.Column("kind", sa.String, primary_key=True),
        sa.Column("key", sa.Integer, primary_key=True),
        sa.Column("body", sa.String, nullable=False),
    )
    op.create_table(
        "journal",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("game", sa.Integer, nullable=False),
        sa.Column("channel", sa.Integer, nullable=False),
        sa.Column("secluded", sa.Boolean, nullable=False),
        sa.Column("user", sa.Integer, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("text", sa.String, nullable=False),
        sa.Column("detail", sa.String, nullable=False),
        sa.Column("dice", sa.String, nullable=False),
        sa.Column("interaction", sa.Integer),
        sa.Column("message", sa.Integer),
    )
    op.create_index("journal_by_game", "journal", ["game"])
    op.create_index("journal_by_user", "journal", ["user", "game"])
    op.create_index("journal_by_interaction", "journal", ["interaction"], unique=True)
    posts = sa.text("kind IN ('say', 'story')")
    op.create_index("journal_posts", "journal", ["channel", "message"], sqlite_where=posts)
    op.create_index("journal_unsent", "journal", ["id"], sqlite_where=sa.text("message IS NULL"))
    op.create_table(
        "pictures",
        sa.Column("digest", sa.String, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
