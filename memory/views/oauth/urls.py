from django.urls import path

from memory.views.oauth import consent, endpoints

app_name = "oauth"

urlpatterns = [
    path(".well-known/oauth-protected-resource/mcp", endpoints.ResourceMetadata.as_view(), name="resource"),
    path(".well-known/oauth-protected-resource", endpoints.ResourceMetadata.as_view()),
    path(".well-known/oauth-authorization-server", endpoints.ServerMetadata.as_view()),
    path("oauth/authorize", consent.Authorize.as_view(), name="authorize"),
    path("oauth/token", endpoints.Token.as_view(), name="token"),
    path("oauth/register", endpoints.Register.as_view(), name="register"),
    path("oauth/revoke", endpoints.Revoke.as_view(), name="revoke"),
]
