from django.urls import path

from memory.views.staff.auditing import events, integrity, trails

urlpatterns = [
    path("audit", events.Events.as_view(), name="audit"),
    path("audit/export", events.Export.as_view(), name="audit-export"),
    path("audit/memories/<id>", trails.MemoryTrail.as_view(), name="audit-trail"),
    path("audit/traces/<id>", trails.RecallTrace.as_view(), name="audit-trace"),
    path("audit/checkpoint", integrity.NewestCheckpoint.as_view(), name="audit-checkpoint"),
    path("audit/verifications", integrity.Verifications.as_view(), name="audit-verifications"),
    path("audit/verifications/<id>", integrity.OneVerification.as_view(), name="audit-verification"),
]
