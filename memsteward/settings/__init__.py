"""Django settings, read from the environment. The command line fills in what a local install leaves unset."""

from memsteward.logs import is_no_refusal
from memsteward.settings import environment
from memsteward.settings.connections import *  # noqa: F403
from memsteward.settings.console import *  # noqa: F403
from memsteward.settings.embedder import *  # noqa: F403
from memsteward.settings.language_model import *  # noqa: F403
from memsteward.settings.limits import *  # noqa: F403
from memsteward.settings.oauth import *  # noqa: F403
from memsteward.settings.openapi import *  # noqa: F403
from memsteward.settings.serving import *  # noqa: F403
from memsteward.settings.signin import *  # noqa: F403
from memsteward.settings.storage import *  # noqa: F403

SECRET_KEY = environment.text("SECRET_KEY")
SECRET_KEY_FALLBACKS = environment.lines("OLD_SECRET_KEYS")
DEBUG = False

# Private addresses that webhooks may reach.
WEBHOOK_NETWORKS = environment.networks("WEBHOOK_NETWORKS")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "guardian",
    "oauth2_provider",
    "tenancy",
    "ledger",
    "audit",
    "accounts",
    "policies",
    "memory",
    "memsteward",
]

MIDDLEWARE = [
    "memsteward.observing.name_route",
    "memsteward.middleware.guard_pages",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "memsteward.middleware.refuse_nul",
    "memsteward.outage.fail_fast",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "memsteward.middleware.ErrorPages",
]

ROOT_URLCONF = "memsteward.urls"
AUTH_USER_MODEL = "accounts.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en-gb"
USE_I18N = False

# Grants on cases are looked up directly, so guardian needs no anonymous user and no sign-in backend.
ANONYMOUS_USER_NAME = None
SILENCED_SYSTEM_CHECKS = [
    "guardian.W001",
    # HSTS preloading binds a whole domain for good, which is for its owner to decide.
    "security.W021",
    # Desktop apps are called back over http on loopback (RFC 8252). Registration refuses any other http.
    "oauth2_provider.W008",
]

REST_FRAMEWORK = {
    # A view that forgets to say who may call it is closed.
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_SCHEMA_CLASS": "memory.api.openapi.inspector.Inspector",
    "UNAUTHENTICATED_USER": None,
    "URL_FORMAT_OVERRIDE": None,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"textless": {"()": "memsteward.logs.TextlessFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "textless"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        # Replaces Django's own handlers, one of which mails whole requests to the admins.
        "django": {"handlers": [], "level": "ERROR"},
        "django.request": {"filters": [is_no_refusal]},
        # Replaces uvicorn's handlers, which print exceptions' messages and paths with sign-in links.
        "uvicorn": {"handlers": [], "level": "WARNING", "propagate": True},
        "uvicorn.access": {"handlers": [], "propagate": False},
        "memsteward.requests": {"level": "INFO"},
    },
}
