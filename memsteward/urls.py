from django.urls import include, path

from memory.views import account, errors, reference
from memory.views.memories import Home
from memsteward.health import healthz, readyz
from memsteward.metrics import metrics

urlpatterns = [
    path("healthz", healthz),
    path("readyz", readyz),
    path("metrics", metrics),
    path("v1/", include("memory.api.urls")),
    path("mem0/", include("memory.api.mem0.urls")),
    path("openapi.json", reference.openapi, name="openapi"),
    path("reference", reference.reference, name="reference"),
    path("reference/<slug>", reference.reference, name="reference"),
    path("admin/", include("memory.views.staff.urls")),
    path("", Home.as_view(), name="home"),
    path("account", account.Account.as_view(), name="account"),
    path("account", account.Account.as_view(), name="mfa_index"),
    path("account/sso", account.SingleSignOn.as_view(), name="account-sso"),
    path("", include("accounts.views.urls")),
    path("", include("memory.views.oauth.urls")),
    path("", include("memory.views.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
