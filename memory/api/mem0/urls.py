from django.urls import path, re_path

from memory.api.mem0 import adding, changing, reading
from memory.api.mem0.base import Unsupported

app_name = "mem0"

urlpatterns = [
    path("v1/ping/", reading.Ping.as_view(), name="mem0-ping"),
    path("v3/memories/add/", adding.Add.as_view(), name="mem0-add"),
    path("v3/memories/search/", reading.Search.as_view(), name="mem0-search"),
    path("v3/memories/", reading.Listing.as_view(), name="mem0-list"),
    path("v1/memories/", changing.AllMemories.as_view(), name="mem0-memories"),
    path("v1/memories/<id>/", changing.OneMemory.as_view(), name="mem0-memory"),
    path("v1/memories/<id>/history/", reading.History.as_view(), name="mem0-history"),
    path("v1/batch/", changing.Batch.as_view(), name="mem0-batch"),
    path("v1/event/<id>/", adding.OneEvent.as_view(), name="mem0-event"),
    re_path("", Unsupported.as_view()),
]
