"""OAuth 2.1 for the apps that connect to /mcp."""

from django.conf import global_settings

from memsteward.settings import environment

# Besides https and loopback http: the schemes by which desktop apps are called back.
OAUTH_APP_SCHEMES = environment.words("OAUTH_APP_SCHEMES") or ["cursor", "vscode", "vscode-insiders"]
# In the syntax of ALLOWED_HOSTS.
OAUTH_REDIRECT_HOSTS = environment.words("OAUTH_REDIRECT_HOSTS") or ["*"]
# Web pages that may call /mcp, besides this site's own.
MCP_ORIGINS = [origin.rstrip("/") for origin in environment.words("MCP_ORIGINS")]

PASSWORD_HASHERS = [*global_settings.PASSWORD_HASHERS, "accounts.oauth.randomness.RandomSecretHasher"]
ACCOUNT_RATE_LIMITS = {"register_app": "60/m/ip"}

OAUTH2_PROVIDER_APPLICATION_MODEL = "oauth2_provider.Application"
OAUTH2_PROVIDER = {
    # It has only the authorisation code and refresh grants.
    "OAUTH2_SERVER_CLASS": "oauthlib.oauth2.WebApplicationServer",
    "OAUTH2_VALIDATOR_CLASS": "accounts.oauth.validator.Validator",
    "OAUTH2_BACKEND_CLASS": "accounts.oauth.validator.Backend",
    "CLIENT_SECRET_HASHER": "random_secret",
    "ACCESS_TOKEN_GENERATOR": "accounts.oauth.randomness.new_access_token",
    "REFRESH_TOKEN_GENERATOR": "accounts.oauth.randomness.new_refresh_token",
    "SCOPES": {"memory:read": "Recall and list", "memory:write": "Suggest and forget"},
    "ACCESS_TOKEN_EXPIRE_SECONDS": 3_600,
    "REFRESH_TOKEN_EXPIRE_SECONDS": environment.number("OAUTH_IDLE_DAYS", 90) * 86_400,
    "REFRESH_TOKEN_REUSE_PROTECTION": True,
    "ALLOWED_REDIRECT_URI_SCHEMES": ["https", "http", *OAUTH_APP_SCHEMES],
    "ALLOW_LOCALHOST_LOOPBACK": True,
    # It would make the server fetch a URL that a stranger chose.
    "CIMD_ENABLED": False,
    "COMPLIANT_BCP_RFC9700_IMPLICIT_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PASSWORD_GRANT": True,
    "COMPLIANT_BCP_RFC9700_PKCE_METHOD": True,
    "COMPLIANT_BCP_RFC9700_ACCESS_TOKEN_TRANSPORT": True,
    "COMPLIANT_BCP_RFC9700_AUTHZ_RESPONSE_ISS": True,
    "COMPLIANT_BCP_RFC9700_TOKEN_STORAGE": True,
}
