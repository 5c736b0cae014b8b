"""The API's document and its reference pages. They hold nobody's data, so they need no sign-in."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from memory.api.openapi.document import document
from memory.api.openapi.reference import entries_of
from memory.api.replies import site_url


@require_safe
def openapi(request: HttpRequest) -> HttpResponse:
    return JsonResponse({**document(), "servers": [{"url": site_url(request)}]})


@require_safe
def reference(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    sections = [
        {
            **tag,
            "slug": slugify(tag["name"]),
            "entries": entries_of(tag["name"], site_url(request)),
        }
        for tag in document()["tags"]
    ]
    for section in sections:
        admin = all(entry.path.startswith("/v1/admin/") for entry in section["entries"])
        section["audience"] = "For admins" if admin else "For apps"
    current = next((section for section in sections if section["slug"] == slug), None)
    if slug is not None and current is None:
        raise Http404
    context = {
        "sections": sections,
        "current": current,
        "about": document()["info"]["description"].split("\n\n"),
    }
    return render(request, "reference/section.html" if current else "reference/index.html", context)
