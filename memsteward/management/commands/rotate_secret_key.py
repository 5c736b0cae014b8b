from typing import Any

from django.conf import settings
from django.core.management import CommandError

from accounts.management.base import OperatorCommand
from memsteward.embedded.home import Home


class Command(OperatorCommand):
    help = "Give this home a new secret key, and keep the one in use among the old keys."

    def handle(self, *args: Any, **options: Any) -> None:
        home = Home.from_environment()
        if not home.rotate_secret_key(settings.SECRET_KEY):
            raise CommandError(
                "The key in use is not this home's. Move it from MEMSTEWARD_SECRET_KEY to "
                "MEMSTEWARD_OLD_SECRET_KEYS, and set a new one."
            )
        self.stdout.write(
            f"The new key is in {home.path / 'secrets'}. Back it up, restart `memsteward up`, "
            "then run `memsteward rekey`."
        )
