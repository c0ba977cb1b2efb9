"""API keys. Only their hashes are kept."""

import secrets
from hashlib import sha256

from sqlalchemy import delete, select

from ...features.results import QrvetError
from .database import Database, now
from .tables import api_keys


def key_digest(key: str) -> str:
    # A key is 192 random bits, so a slow password hash would add nothing.
    return sha256(key.encode()).hexdigest()


def add_key(database: Database, name: str) -> str:
    key = f"qrvet_{secrets.token_hex(24)}"
    with database.transaction(alone=True) as connection:
        if connection.scalar(select(api_keys.c.name).where(api_keys.c.name == name)):
            raise QrvetError("key-exists", f"There is already a key named {name}. Remove it, or pick another name.")
        connection.execute(api_keys.insert().values(name=name, digest=key_digest(key), created=now()))
    return key


def remove_key(database: Database, name: str) -> None:
    with database.transaction() as connection:
        if not connection.execute(delete(api_keys).where(api_keys.c.name == name)).rowcount:
            raise QrvetError("unknown-key", f"There is no key named {name}.")


def key_names(database: Database) -> dict[str, str]:
    """Map each key's name to when it was made."""
    with database.transaction() as connection:
        return {row.name: row.created for row in connection.execute(select(api_keys).order_by(api_keys.c.name))}


def key_digests(database: Database) -> list[str]:
    with database.transaction() as connection:
        return sorted(connection.scalars(select(api_keys.c.digest)))
