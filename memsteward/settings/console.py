"""Pages, static files and sessions."""

from pathlib import Path

from django.contrib.messages import constants as levels

from memsteward.settings.environment import number

_PACKAGE = Path(__file__).resolve().parent.parent

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel carries the templates inside the package; a checkout has them beside it.
        "DIRS": [
            _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

STATIC_URL = "/static/"
STATIC_ROOT = _PACKAGE / "static"

# Cookies ignore the port, so Django's usual name would clash with another app on this host.
SESSION_COOKIE_NAME = "memsteward_session"
PORTAL_SESSION_SECONDS = number("PORTAL_SESSION_SECONDS", 3_600)
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "memory.views.errors.csrf_failure"
LOGIN_URL = "sign-in"

MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
# The tones of a banner.
MESSAGE_TAGS = {levels.INFO: "accent", levels.ERROR: "danger"}
