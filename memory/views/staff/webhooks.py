from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize

from memory.models import Webhook
from memory.paging import page_of
from memory.views.staff.base import StaffPage
from memory.webhooks import manage
from tenancy.errors import Invalid
from tenancy.ids import parse_id

PAGE_SIZE = 50
TROUBLES = {
    "timeout": "No answer in time",
    "connection": "Could not connect",
    "tls": "The secure connection failed",
    "unknown_host": "Unknown host",
    "private_address": "The host has a private address",
    "needs_https": "Plain HTTP is not allowed there",
}


class WebhookForm(forms.Form):
    url = forms.CharField(
        label="Address to send to",
        widget=forms.URLInput({"placeholder": "https://example.com/hooks/memsteward", "autocomplete": "off"}),
    )


class WebhookPage(StaffPage):
    section = "staff:webhooks"

    def webhook(self, id: str) -> Webhook:
        return manage.access_webhook(self.staff, parse_id(Webhook.PREFIX, id))


class Webhooks(WebhookPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        return self._list(WebhookForm())

    def post(self, request: HttpRequest) -> HttpResponse:
        form = WebhookForm(request.POST)
        if form.is_valid():
            try:
                webhook = manage.add_webhook(self.staff, form.cleaned_data["url"])
            except Invalid as problem:
                form.add_error("url", (problem.fields or {})["url"][0])
            else:
                # No redirect: the secret would have to travel in a cookie or the session.
                return self.page("staff/webhook_added.html", {"webhook": webhook})
        return self._list(form, status=422)

    def _list(self, form: WebhookForm, status: int = 200) -> HttpResponse:
        webhooks = manage.visible_webhooks(self.staff).order_by("created_at")
        return self.page("staff/webhooks.html", {"webhooks": webhooks, "form": form}, status=status)


class OneWebhook(WebhookPage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        webhook, cursor = self.webhook(id), request.GET.get("cursor")
        page = page_of(webhook.deliveries.all(), size=PAGE_SIZE, cursor=cursor)
        rows = [
            (each, TROUBLES.get(each.last_error) or each.last_error.replace("http_", "Answered HTTP "))
            for each in page.items
        ]
        return self.page(
            "staff/webhook.html", {"webhook": webhook, "page": page, "cursor": cursor, "rows": rows}
        )


class SendTest(WebhookPage):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        manage.send_test(self.staff, parse_id(Webhook.PREFIX, id))
        messages.success(request, "A test message is on its way.")
        return redirect("staff:webhook", id)


class Retry(WebhookPage):
    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        count = manage.retry_undelivered(self.staff, parse_id(Webhook.PREFIX, id))
        messages.success(request, f"{count} message{pluralize(count)} will be sent again.")
        return redirect("staff:webhook", id)


class Remove(WebhookPage):
    def get(self, request: HttpRequest, id: str) -> HttpResponse:
        return self.page("staff/webhook_remove.html", {"webhook": self.webhook(id)})

    def post(self, request: HttpRequest, id: str) -> HttpResponse:
        manage.remove_webhook(self.staff, parse_id(Webhook.PREFIX, id))
        messages.success(request, "The webhook is removed.")
        return redirect("staff:webhooks")
