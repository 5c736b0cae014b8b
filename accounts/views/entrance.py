"""Getting into the console and out of it."""

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from accounts.links import access_link, use_link
from accounts.models import Principal
from accounts.sessions import find_caller, name_of, start_session
from tenancy.errors import NotFound


@require_http_methods(["GET", "HEAD", "POST"])
def enter(request: HttpRequest, token: str) -> HttpResponse:
    """Only the POST uses the link up, because mail scanners and chat previews fetch links."""
    try:
        link = use_link(token) if request.method == "POST" else access_link(token)
    except NotFound:
        signed_in = find_caller(request) is not None
        return render(request, "accounts/dead_link.html", {"signed_in": signed_in}, status=404)
    if request.method == "POST":
        return start_session(request, link)
    name = name_of(Principal.objects.get(id=link.principal_id), link.user)
    return render(request, "accounts/enter.html", {"name": name})


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    messages.success(request, "You have signed out.")
    return redirect("sign-in")
