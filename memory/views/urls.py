from django.urls import path

from memory.views import memories, pause, proposals

app_name = "console"

urlpatterns = [
    path("memories", memories.Memories.as_view(), name="memories"),
    path("memories/<id>", memories.OneMemory.as_view(), name="memory"),
    path("memories/<id>/edit", memories.Edit.as_view(), name="edit"),
    path("memories/<id>/delete", memories.Delete.as_view(), name="delete"),
    path("proposals/<id>", proposals.OneProposal.as_view(), name="proposal"),
    path("proposals/<id>/confirm", proposals.Confirm.as_view(), name="confirm"),
    path("proposals/<id>/reject", proposals.Reject.as_view(), name="reject"),
    path("pause", pause.Pause.as_view(), name="pause"),
    path("resume", pause.Resume.as_view(), name="resume"),
]
