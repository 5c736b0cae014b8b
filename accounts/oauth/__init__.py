"""OAuth 2.1 on django-oauth-toolkit. Each consent is an agent credential, so it ends as any other does."""
