"""Filling the table quickly, by copying memories that were written through the product."""

import hmac
from collections.abc import Sequence
from uuid import UUID

import psycopg


class Rows:
    def __init__(self, admin_url: str, seeds: Sequence[str]) -> None:
        self.database = psycopg.connect(admin_url, autocommit=True)
        (self._key,) = self.database.execute("SELECT identity_key FROM accounts_organisation").fetchone()
        self._seeds = [self.owner_id(user) for user in seeds]

    def owner_id(self, user: str) -> UUID:
        return UUID(bytes=hmac.digest(self._key, user.encode(), "sha256")[:16])

    def count(self, table: str) -> int:
        return self.database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    def add_people(self, users: Sequence[str], memories: int) -> None:
        """Their rows are interleaved, as they would be if each had written a little every day."""
        values = {"ids": [*map(self.owner_id, users)], "seeds": self._seeds, "seed": self._seeds[0]}
        people = "unnest(%(ids)s::uuid[]) AS person (id)"
        for table in ("accounts_principal", "accounts_profile"):
            new = {"id": "person.id", "owner_id": "person.id", "external_id": "person.id::text"}
            self._copy(table, new, f"{table} AS old, {people} WHERE old.id = %(seed)s", values)
        source = "memory_memory WHERE owner_id = ANY (%(seeds)s) AND state = 'active'"
        # A round's number is added to the text, or recall would collapse the copies as duplicates.
        new = {
            "id": "gen_random_uuid()",
            "owner_id": "person.id",
            "text": "old.text || ' #' || round",
            "line_tokens": "old.line_tokens + 3",
            "terms": "old.terms || round::text",
            "curated_at": "now()",
        }
        rounds = f"generate_series(0, {memories // 1000}) AS round"
        seeds = f"(SELECT * FROM {rounds}, {source} ORDER BY round, created_at LIMIT {memories}) AS old"
        # Depending on the seed's row keeps the people in the inner loop.
        each = f"LATERAL (SELECT person.id FROM {people} WHERE old.id IS NOT NULL OFFSET 0) AS person"
        self._copy("memory_memory", new, f"{seeds}, {each}", values)
        self.database.execute("VACUUM ANALYZE memory_memory")
        self.database.execute("CHECKPOINT")

    def _copy(self, table: str, new: dict[str, str], source: str, values: dict) -> None:
        names = [
            column.name for column in self.database.execute(f"SELECT * FROM {table} LIMIT 0").description
        ]
        columns = ", ".join(f'"{name}"' for name in names)
        selected = ", ".join(new.get(name, f'old."{name}"') for name in names)
        self.database.execute(f"INSERT INTO {table} ({columns}) SELECT {selected} FROM {source}", values)
