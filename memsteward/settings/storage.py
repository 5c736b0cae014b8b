"""Where files are kept, and how long the operator keeps backups."""

import json
from pathlib import Path
from typing import Any

import platformdirs
from django.core.exceptions import ImproperlyConfigured

from memsteward.settings import environment

HOME = Path(environment.text("HOME") or platformdirs.user_data_dir("memsteward"))
# Stated on erasure receipts. The product can't see backups, so the operator answers for this figure.
BACKUP_DAYS = environment.number("BACKUP_DAYS", 30)

_ON_DISK = "django.core.files.storage.FileSystemStorage"


def _default_storage() -> dict[str, Any]:
    backend = environment.text("STORAGE_BACKEND", _ON_DISK)
    try:
        options = json.loads(environment.text("STORAGE_OPTIONS", "{}"))
    except ValueError:
        options = None
    if not isinstance(options, dict):
        raise ImproperlyConfigured("MEMSTEWARD_STORAGE_OPTIONS must be a JSON object.")
    if backend == _ON_DISK:
        private = {"file_permissions_mode": 0o600, "directory_permissions_mode": 0o700}
        options = {"location": str(HOME / "files"), **private, **options}
    return {"BACKEND": backend, "OPTIONS": options}


STORAGES = {
    "default": _default_storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
