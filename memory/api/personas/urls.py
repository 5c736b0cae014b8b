from django.urls import path, re_path

from memory.api.personas import files, manage, sharing

urlpatterns = [
    path("personas", manage.Personas.as_view(), name="personas"),
    path("personas/imports", sharing.Imports.as_view(), name="persona-imports"),
    path("personas/<id>", manage.OnePersona.as_view(), name="persona"),
    path("personas/<id>/managers", manage.Managers.as_view(), name="persona-managers"),
    path("personas/<id>/managers/<manager>", manage.OneManager.as_view(), name="persona-manager"),
    path("personas/<id>/files", files.Tree.as_view(), name="persona-tree"),
    # Whatever follows, a line break too, so that a bad path is told what is wrong with it.
    re_path(
        r"^personas/(?P<id>[^/]+)/files/(?P<path>[\s\S]*)\Z", files.OneFile.as_view(), name="persona-file"
    ),
    path("personas/<id>/search", files.Search.as_view(), name="persona-search"),
    path("personas/<id>/retrieve", files.Retrieve.as_view(), name="persona-retrieve"),
    path("personas/<id>/checkpoints", sharing.Checkpoints.as_view(), name="persona-checkpoints"),
    path(
        "personas/<id>/checkpoints/<checkpoint>", sharing.OneCheckpoint.as_view(), name="persona-checkpoint"
    ),
    path("personas/<id>/snapshots", sharing.Snapshots.as_view(), name="persona-snapshots"),
    path("personas/<id>/snapshots/preview", sharing.Preview.as_view(), name="persona-preview"),
]
