"""Connects to SQLite or PostgreSQL, and brings the tables up to date on first use."""

from collections.abc import Generator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

from ...features.results import QrvetError
from ..settings import Settings

SQLITE_FILE = "qrvet.sqlite"
WAIT_SECONDS = 5
ADVISORY_LOCK = int.from_bytes(b"qrvet")


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


class Database:
    """Opens nothing until it is used. Every failure is a `store-unavailable` error."""

    def __init__(self, settings: Settings) -> None:
        self.folder = settings.data_dir
        self._engine = _engine(settings)
        self.is_sqlite = self._engine.dialect.name == "sqlite"
        self.is_named = bool(settings.database_url)  # or else it is the data folder's own
        self._is_migrated = False

    @contextmanager
    def transaction(self, *, alone: bool = False) -> Generator[Connection]:
        """Commit on leaving. Transactions that are `alone` take turns, on every machine."""
        try:
            if not self._is_migrated:
                self._migrate()
            with self._begin(alone) as connection:
                yield connection
        except (SQLAlchemyError, CommandError, OSError) as error:
            # Later lines of a driver's message can quote a row.
            cause = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
            place = self._engine.url.database if self.is_sqlite else "PostgreSQL"
            raise QrvetError("store-unavailable", f"Cannot use the store ({place}): {cause}") from None

    def close(self) -> None:
        """Drop the connections, as a process must before it forks. Later use opens new ones."""
        self._engine.dispose()

    @contextmanager
    def _begin(self, alone: bool) -> Generator[Connection]:
        with self._engine.begin() as connection:
            if alone and self.is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            elif alone:
                connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK)))
            yield connection

    def _migrate(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        # SQLite does not wait its turn to enter WAL mode, and Alembic's context is global.
        with FileLock(self.folder / "migration.lock", WAIT_SECONDS * 6), self._begin(alone=True) as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
        self._is_migrated = True


def _engine(settings: Settings) -> Engine:
    url = _url(settings)
    options = {"hide_parameters": True, "pool_pre_ping": True, "pool_timeout": WAIT_SECONDS}
    if url.get_backend_name() == "sqlite":
        engine = create_engine(url, connect_args={"timeout": WAIT_SECONDS * 2}, **options)
        event.listen(engine, "connect", _prepare_sqlite)
        return engine
    timeouts = {"connect_timeout": WAIT_SECONDS, "tcp_user_timeout": WAIT_SECONDS * 2000}
    try:
        return create_engine(url, connect_args=timeouts, **options)
    except ImportError:
        raise QrvetError("missing-extra", "PostgreSQL needs qrvet's `cluster` extra, which is not installed.") from None


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.data_dir / SQLITE_FILE))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.get_backend_name() in ("postgresql", "postgres"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise QrvetError(
        "bad-setting", "QRVET_DATABASE_URL must be postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE."
    )


def _prepare_sqlite(connection: Any, _record: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")  # an acknowledged report outlives a power cut
    connection.execute("PRAGMA secure_delete = ON")  # an expired domain leaves the file too
