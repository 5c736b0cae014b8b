"""The site's address, HTTPS, and what an operator watches."""

from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from memsteward.settings import environment

PUBLIC_URL = environment.origin("PUBLIC_URL")
SITE_URL = PUBLIC_URL or environment.origin("LOCAL_URL", "http://127.0.0.1:8000")
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    urlsplit(SITE_URL).hostname,
    *environment.words("ALLOWED_HOSTS"),
]
CSRF_TRUSTED_ORIGINS = [SITE_URL]

# There is no SECURE_PROXY_SSL_HEADER, which believes anyone. uvicorn believes FORWARDED_ALLOW_IPS alone.
_https = SITE_URL.startswith("https://")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_SSL_HOST = urlsplit(SITE_URL).netloc
# Probes come straight to the process. A program has already sent its key, and would lose its POST's body.
SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)$", r"^(v1|mem0)/"]
SECURE_HSTS_SECONDS = environment.number("HSTS_SECONDS", 365 * 86_400) if _https else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = environment.switch("HSTS_SUBDOMAINS", default=True)

LOG_REQUESTS = environment.switch("LOG_REQUESTS", default=False)
METRICS_TOKEN = environment.text("METRICS_TOKEN")
if not (METRICS_TOKEN.isascii() and METRICS_TOKEN.isprintable()):
    raise ImproperlyConfigured("MEMSTEWARD_METRICS_TOKEN must be printable ASCII.")
