"""The choice between the two stores."""

from pathlib import Path

from knowledge.sqlite import SqliteStore
from knowledge.store import Store


def open_store(path: Path | str, *, neo4j_uri: str = "", neo4j_user: str = "", neo4j_password: str = "") -> Store:
    """Neo4j if it has an address, or else the SQLite file at `path`. Nothing connects before the first use."""
    if not neo4j_uri:
        return SqliteStore(Path(path))
    # The driver takes a third of a second to import, which most installations need not pay.
    from knowledge.neo4j import Neo4jStore

    return Neo4jStore(neo4j_uri, neo4j_user or "neo4j", neo4j_password)
