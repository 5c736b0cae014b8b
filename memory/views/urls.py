from django.urls import path

from memory.views import activity, detail, erasure, inbox, memories, pause, rows, selection, settings, try_it

app_name = "console"

urlpatterns = [
    path("memories", memories.Memories.as_view(), name="memories"),
    path("memories/search", memories.Search.as_view(), name="search"),
    path("memories/selection", selection.Selection.as_view(), name="selection"),
    path("memories/selection/delete", selection.DeleteMany.as_view(), name="delete-many"),
    path("memories/<id>", detail.OneMemory.as_view(), name="memory"),
    path("memories/<id>/edit", rows.Edit.as_view(), name="edit"),
    path("memories/<id>/pin", rows.Pin.as_view(), name="pin"),
    path("memories/<id>/delete", rows.Delete.as_view(), name="delete"),
    path("memories/<id>/revert", detail.Revert.as_view(), name="revert"),
    path("memories/<id>/restore", detail.Restore.as_view(), name="restore"),
    path("inbox", inbox.Inbox.as_view(), name="inbox"),
    path("notices/<id>/dismiss", inbox.DismissNotice.as_view(), name="dismiss-notice"),
    path("proposals/<id>", inbox.OneProposal.as_view(), name="proposal"),
    path("proposals/<id>/confirm", inbox.Confirm.as_view(), name="confirm"),
    path("proposals/<id>/reject", inbox.Reject.as_view(), name="reject"),
    path("conflicts/<id>/resolve", inbox.Resolve.as_view(), name="resolve"),
    path("activity", activity.Activity.as_view(), name="activity"),
    path("try", try_it.TryIt.as_view(), name="try"),
    path("try/ask", try_it.Ask.as_view(), name="ask"),
    path("try/<id>", try_it.Tried.as_view(), name="tried"),
    path("settings", settings.Settings.as_view(), name="settings"),
    path("settings/pause", settings.PauseUntil.as_view(), name="pause-until"),
    path("settings/categories", settings.Categories.as_view(), name="categories"),
    path("settings/projects", settings.SealedProjects.as_view(), name="sealed"),
    path("settings/time-zone", settings.TimeZone.as_view(), name="time-zone"),
    path("tokens", settings.NewToken.as_view(), name="new-token"),
    path("tokens/<id>/revoke", settings.RevokeToken.as_view(), name="revoke-token"),
    path("export", erasure.Exporting.as_view(), name="export"),
    path("export/<id>", erasure.ExportFile.as_view(), name="export-file"),
    path("erase", erasure.Erase.as_view(), name="erase"),
    path("receipts/<id>/<secret>", erasure.Receipt.as_view(), name="receipt"),
    path("receipts/<id>/<secret>/file", erasure.ReceiptFile.as_view(), name="receipt-file"),
    path("pause", pause.Pause.as_view(), name="pause"),
    path("resume", pause.Resume.as_view(), name="resume"),
]
