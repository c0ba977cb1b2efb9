"""Counts, warned domains, reports, lists and keys."""

from alembic import op
from sqlalchemy import BigInteger, Column, Date, Integer, LargeBinary, Text

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "daily_counts",
        Column("day", Date, primary_key=True),
        Column("verdict", Text, primary_key=True),
        Column("count", BigInteger, nullable=False),
    )
    op.create_table(
        "warned_domains",
        Column("day", Date, primary_key=True),
        Column("domain", Text, primary_key=True),
        Column("count", BigInteger, nullable=False),
    )
    op.create_table(
        "reports",
        Column("id", Integer, primary_key=True),
        Column("url", Text, nullable=False),
        Column("label", Text, nullable=False),
        Column("verdict", Text, nullable=False),
        Column("status", Text, nullable=False, index=True),
        Column("created", Text, nullable=False),
    )
    op.create_table(
        "lists",
        Column("name", Text, primary_key=True),
        Column("revision", Text, nullable=False),
        Column("updated", Text, nullable=False),
        Column("size", Integer, nullable=False),
        Column("entries", LargeBinary, nullable=False),
    )
    op.create_table(
        "api_keys",
        Column("name", Text, primary_key=True),
        Column("digest", Text, nullable=False),
        Column("created", Text, nullable=False),
    )
