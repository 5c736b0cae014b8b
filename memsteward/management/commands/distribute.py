from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from memory.recovery.restore import require_stopped
from memory.recovery.schema import admin_connection, require_migrated
from memsteward.citus.cluster import unmet_conditions, unprotected_shards
from memsteward.citus.distribute import distribute, forward_scope, moved_tables
from memsteward.citus.placements import Kind, placements
from memsteward.citus.schema import obstacles

MAX_SHARDS = 64_000


class Command(BaseCommand):
    help = "Spread the database over a Citus cluster's workers, by owner. Run it again after an upgrade."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--shards", type=int, default=32, help="for each table; only the first run uses it. Default: 32"
        )

    def handle(self, *args: Any, shards: int, **options: Any) -> None:
        if not 1 <= shards <= MAX_SHARDS:
            raise CommandError(f"--shards must be from 1 to {MAX_SHARDS}.")
        admin, placed = admin_connection(), placements()
        try:
            _refuse("Nothing was moved.", unmet_conditions(admin, placed))
            forward_scope(admin)
            require_migrated()
            _refuse("Nothing was moved.", obstacles(admin, placed))
            if not moved_tables(admin):
                # A process that is already connected would not forward the owner to the workers.
                require_stopped()
            moved = distribute(admin, placed, shards, self.stdout.write)
            _refuse("The tables are in place, but not protected.", unprotected_shards(admin))
        except DatabaseError as error:
            # The lines after the first may quote a row.
            raise CommandError(f"The database refused: {str(error).splitlines()[0]}") from None
        kinds = Counter(place.kind for place in placed.values())
        self.stdout.write(f"Moved {len(moved)} tables. Now: {', '.join(f'{kinds[k]} {k}' for k in Kind)}.")
        self.stdout.write("On every shard, row-level security is forced and the audit log is append-only.")


def _refuse(outcome: str, problems: Iterable[str]) -> None:
    if found := list(problems):
        raise CommandError("\n- ".join([outcome, *found]))
