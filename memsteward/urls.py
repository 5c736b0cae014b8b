from django.urls import include, path

from memsteward.health import healthz

urlpatterns = [
    path("healthz", healthz),
    path("v1/", include("memory.api.urls")),
]
