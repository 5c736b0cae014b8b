"""Passwords, the second step, single sign-on and mail."""

from django.core.exceptions import ImproperlyConfigured

from memsteward.settings import environment

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
_VALIDATORS = "django.contrib.auth.password_validation"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"{_VALIDATORS}.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": f"{_VALIDATORS}.CommonPasswordValidator"},
    {"NAME": f"{_VALIDATORS}.NumericPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 3_600

# allauth counts attempts in the cache. In PostgreSQL, the counts hold in every process and without Redis.
CACHES = {
    "default": {
        "BACKEND": "accounts.cache.PlainCache",
        "LOCATION": "accounts_cacheentry",
        # Culling would let a flood of attempts push out the count that matters. Upkeep removes lapsed rows.
        "OPTIONS": {"MAX_ENTRIES": 10**9},
    }
}

_FORMS = "accounts.views.forms"
ACCOUNT_ADAPTER = "accounts.signin.adapters.AccountAdapter"
ACCOUNT_FORMS = {
    "login": f"{_FORMS}.SignInForm",
    "reset_password": f"{_FORMS}.ResetForm",
    "reset_password_from_key": f"{_FORMS}.ResetKeyForm",
    "change_password": f"{_FORMS}.ChangePasswordForm",
    "set_password": f"{_FORMS}.SetPasswordForm",
    "reauthenticate": f"{_FORMS}.ConfirmPasswordForm",
}
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https" if environment.text("PUBLIC_URL").startswith("https:") else "http"

MFA_ADAPTER = "accounts.signin.adapters.SecondStepAdapter"
MFA_FORMS = {
    "authenticate": f"{_FORMS}.CodeForm",
    "reauthenticate": f"{_FORMS}.ConfirmCodeForm",
    "activate_totp": f"{_FORMS}.FirstCodeForm",
}
MFA_SUPPORTED_TYPES = ["totp", "recovery_codes"]
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_RECOVERY_CODES_SHOW_ONCE = True
MFA_TOTP_ISSUER = "Memsteward"
MFA_TOTP_TOLERANCE = 1

SOCIALACCOUNT_ADAPTER = "accounts.signin.oidc.SingleSignOnAdapter"
SSO_PRIVATE_HOSTS = [host.lower() for host in environment.words("SSO_PRIVATE_HOSTS")]

_SMTP_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_security = environment.text("SMTP_SECURITY", "starttls")
if _security not in _SMTP_PORTS:
    raise ImproperlyConfigured("MEMSTEWARD_SMTP_SECURITY must be starttls, tls or none.")
EMAIL_HOST = environment.text("SMTP_HOST")
EMAIL_PORT = environment.number("SMTP_PORT", _SMTP_PORTS[_security])
EMAIL_HOST_USER = environment.text("SMTP_USER")
EMAIL_HOST_PASSWORD = environment.text("SMTP_PASSWORD")
EMAIL_USE_TLS, EMAIL_USE_SSL = _security == "starttls", _security == "tls"
EMAIL_TIMEOUT = 10
EMAIL_BACKEND = f"django.core.mail.backends.{'smtp' if EMAIL_HOST else 'dummy'}.EmailBackend"
DEFAULT_FROM_EMAIL = environment.text("MAIL_FROM")
if EMAIL_HOST and "@" not in DEFAULT_FROM_EMAIL:
    raise ImproperlyConfigured("With MEMSTEWARD_SMTP_HOST, set MEMSTEWARD_MAIL_FROM to the sender's address.")
