from django.urls import path

from memory.views.personas import files, listing, settings, sharing

urlpatterns = [
    path("personas", listing.Personas.as_view(), name="personas"),
    path("personas/import", listing.Import.as_view(), name="persona-import"),
    path("personas/<id>", files.Tree.as_view(), name="persona"),
    path("personas/<id>/new", files.New.as_view(), name="persona-new-file"),
    path("personas/<id>/files/<file>", files.OneFile.as_view(), name="persona-file"),
    path("personas/<id>/files/<file>/edit", files.Edit.as_view(), name="persona-edit-file"),
    path("personas/<id>/files/<file>/delete", files.Delete.as_view(), name="persona-delete-file"),
    path("personas/<id>/history", sharing.History.as_view(), name="persona-history"),
    path("personas/<id>/snapshot", sharing.Snapshot.as_view(), name="persona-snapshot"),
    path("personas/<id>/settings", settings.Settings.as_view(), name="persona-settings"),
    path("personas/<id>/managers", settings.Managers.as_view(), name="persona-managers"),
    path("personas/<id>/tokens", settings.Tokens.as_view(), name="persona-tokens"),
    path("personas/<id>/delete", settings.Delete.as_view(), name="persona-delete"),
]
