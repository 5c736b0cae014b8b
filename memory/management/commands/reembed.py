import time
from typing import Any
from uuid import UUID

from django.core.management import CommandError

from accounts.management.base import OperatorCommand
from accounts.models import Principal
from memory.embedding.chosen import Chosen, choose_configured, chosen_embedder
from memory.embedding.download import ModelUnavailable
from memory.embedding.endpoint import EmbedderDown
from memory.recall.reindex import outdated, reindex
from tenancy.scope import owner_scope

REPORT_EVERY_SECONDS = 2


class Command(OperatorCommand):
    help = (
        "Change over to the embedder that MEMSTEWARD_EMBEDDER names, or to the built-in one if it is unset. "
        "It works beside a running Memsteward, and goes on where it stopped."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            choose_configured()
            chosen = chosen_embedder()
        except ModelUnavailable as error:
            raise CommandError(f"{error} Nothing was changed.") from None
        name = (
            f"{chosen.choice.name} ({len(chosen.choice.probe)} dimensions)"
            if chosen
            else "the built-in model"
        )
        waiting = self.count(chosen)
        total, done, reported = sum(waiting.values()), 0, time.monotonic()
        self.say(f"{total:,} memories to embed with {name}")
        try:
            for owner_id in waiting:
                for size in reindex(owner_id, chosen):
                    done += size
                    if time.monotonic() - reported >= REPORT_EVERY_SECONDS:
                        reported, total = time.monotonic(), max(total, done)
                        self.say(f"{done:,} of {total:,} ({done / total:.0%})")
        except EmbedderDown as error:
            raise CommandError(
                f"Stopped after {done:,} of {total:,}, because the embedder failed: {error}. "
                "Run it again to go on."
            ) from None
        self.say(f"Done: {done:,} memories. Start Memsteward, or restart it, with these settings.")

    def count(self, chosen: Chosen | None) -> dict[UUID, int]:
        waiting = {}
        for owner_id in Principal.objects.order_by("id").values_list("id", flat=True):
            with owner_scope(owner_id):
                if count := outdated(chosen).count():
                    waiting[owner_id] = count
        return waiting

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()
