from django.urls import path

from memory.views.staff import feedback

app_name = "staff"

urlpatterns = [
    path("feedback-loops", feedback.FeedbackLoops.as_view(), name="feedback-loops"),
]
