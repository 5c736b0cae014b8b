from django.urls import include, path

from memory.views.staff import (
    case_exports,
    cases,
    erasures,
    feedback,
    jobs,
    overview,
    people,
    policy,
    privacy,
    retention,
    webhooks,
)

app_name = "staff"

urlpatterns = [
    path("overview", overview.OverviewPage.as_view(), name="overview"),
    path("policy", policy.EditPolicy.as_view(), name="policy"),
    path("policy/groups", policy.GroupPolicies.as_view(), name="group-policies"),
    path("policy/history", policy.PolicyHistory.as_view(), name="policy-history"),
    path("groups/<id>/policy", policy.EditPolicy.as_view(), name="group-policy"),
    path("retention", retention.Retention.as_view(), name="retention"),
    path("people", people.People.as_view(), name="people"),
    path("people/<id>/pause", people.Pause.as_view(), name="pause"),
    path("people/<id>/resume", people.Resume.as_view(), name="resume"),
    path("people/<id>/forget", people.Forget.as_view(), name="forget"),
    path("cases", cases.Cases.as_view(), name="cases"),
    path("cases/<id>", cases.OneCase.as_view(), name="case"),
    path("cases/<id>/review", cases.Review.as_view(), name="case-review"),
    path("cases/<id>/exports", case_exports.CaseExports.as_view(), name="case-exports"),
    path("exports/<id>/file", case_exports.CaseExportFile.as_view(), name="case-export-file"),
    path("open-erasures", people.OpenErasures.as_view(), name="open-erasures"),
    path("", include("memory.views.staff.access_urls")),
    path("feedback-loops", feedback.FeedbackLoops.as_view(), name="feedback-loops"),
    path("jobs", jobs.Jobs.as_view(), name="jobs"),
    path("webhooks", webhooks.Webhooks.as_view(), name="webhooks"),
    path("webhooks/<id>", webhooks.OneWebhook.as_view(), name="webhook"),
    path("webhooks/<id>/test", webhooks.SendTest.as_view(), name="webhook-test"),
    path("webhooks/<id>/retry", webhooks.Retry.as_view(), name="webhook-retry"),
    path("webhooks/<id>/remove", webhooks.Remove.as_view(), name="webhook-remove"),
    path("erasures", erasures.Erasures.as_view(), name="erasures"),
    path("erasures/<id>", erasures.OneErasure.as_view(), name="erasure"),
    path("privacy-check", privacy.PrivacyCheck.as_view(), name="privacy-check"),
]
