from django.urls import path, re_path

from memory.api import conflicts, feedback, memories, operations, policy, proposals, recall, settings, turns
from memory.api.base import NoSuchRoute

app_name = "api"

urlpatterns = [
    path("memory/retrieve", recall.Retrieve.as_view(), name="retrieve"),
    path("memory/propose", proposals.Propose.as_view(), name="propose"),
    path("memory", memories.Memories.as_view(), name="memories"),
    path("memory/<id>", memories.OneMemory.as_view(), name="memory"),
    path("memory/<id>/history", memories.History.as_view(), name="history"),
    path("memory/<id>/evidence", memories.EvidenceList.as_view(), name="evidence"),
    path("memory/<id>/uses", memories.Uses.as_view(), name="uses"),
    path("memory/<id>/restore", conflicts.Restore.as_view(), name="restore"),
    path("conflicts", conflicts.Conflicts.as_view(), name="conflicts"),
    path("conflicts/<id>/resolve", conflicts.Resolve.as_view(), name="resolve"),
    path("turns", turns.Turns.as_view(), name="turns"),
    path("turns/<path:id>", turns.OneTurn.as_view(), name="turn"),
    path("proposals", proposals.Proposals.as_view(), name="proposals"),
    path("proposals/<id>/confirm", proposals.Confirm.as_view(), name="confirm"),
    path("proposals/<id>/reject", proposals.Reject.as_view(), name="reject"),
    path("settings", settings.Settings.as_view(), name="settings"),
    path("portal-links", settings.PortalLinks.as_view(), name="portal-links"),
    path("admin/feedback-loops", feedback.FeedbackLoops.as_view(), name="feedback-loops"),
    path("admin/jobs", operations.ParkedJobs.as_view(), name="jobs"),
    path("admin/jobs/<id>/retry", operations.JobRetry.as_view(), name="job-retry"),
    path("admin/webhooks", operations.Webhooks.as_view(), name="webhooks"),
    path("admin/webhooks/<id>", operations.OneWebhook.as_view(), name="webhook"),
    path("admin/webhooks/<id>/deliveries", operations.Deliveries.as_view(), name="deliveries"),
    path("admin/webhooks/<id>/test", operations.WebhookTest.as_view(), name="webhook-test"),
    path("admin/webhooks/<id>/retry", operations.WebhookRetry.as_view(), name="webhook-retry"),
    path("admin/policy", policy.AdminPolicy.as_view(), name="policy"),
    re_path("", NoSuchRoute.as_view()),
]
