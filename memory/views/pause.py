from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from memory.lifecycle.settings import change_settings
from memory.views.base import ConsoleView


class Pause(ConsoleView):
    def post(self, request: HttpRequest) -> HttpResponse:
        change_settings(self.caller, {"paused": True})
        return _back(request)


class Resume(ConsoleView):
    def post(self, request: HttpRequest) -> HttpResponse:
        change_settings(self.caller, {"paused": False})
        messages.success(request, "Memory is on again.")
        return _back(request)


def _back(request: HttpRequest) -> HttpResponse:
    """To the page that the button was on, if that is one of ours."""
    url = request.POST.get("next", "")
    ours = url.startswith("/") and url_has_allowed_host_and_scheme(url, allowed_hosts=None)
    return HttpResponseRedirect(url if ours else reverse("home"))
