"""An admin's routes for webhooks and parked jobs."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.base import StaffView
from memory.api.fields import Body, Text
from memory.api.replies import site_url
from memory.api.requests import PageQuery
from memory.api.shapes import Shape
from memory.jobs import parked
from memory.models import Delivery, Job, Webhook
from memory.paging import page_of
from memory.webhooks import manage
from memory.webhooks.targets import MAX_URL_CHARS
from tenancy.ids import parse_id, public_id


class NewWebhook(Body):
    url = Text(max_length=MAX_URL_CHARS)


def webhook_shape(webhook: Any) -> Shape:
    fields = ("url", "created_at", "pending", "failed", "last_delivered_at")
    return {"id": webhook.public_id, **{name: getattr(webhook, name) for name in fields}}


def delivery_shape(delivery: Delivery) -> Shape:
    return {
        "id": delivery.public_id,
        "type": delivery.type,
        "status": delivery.status,
        "attempts": delivery.attempts,
        "last_error": delivery.last_error or None,
        "created_at": delivery.created_at,
        "next_attempt_at": delivery.send_after if delivery.status == Delivery.Status.PENDING else None,
        "delivered_at": delivery.delivered_at,
    }


def job_shape(job: Job) -> Shape:
    return {
        "id": public_id(parked.PREFIX, job.id),
        "kind": job.kind,
        "attempts": job.attempts,
        "last_error": job.last_error or None,
        "created_at": job.created_at,
        "parked_at": job.parked_at,
    }


def _listing(view: StaffView, rows: QuerySet, shape: Callable[[Any], Shape]) -> Response:
    asked = view.query(PageQuery)
    page = page_of(rows, size=asked["limit"], cursor=asked["cursor"])
    further = f"{site_url(view.request)}{view.request.path}?limit={asked['limit']}&cursor={page.cursor}"
    return Response({"items": [shape(row) for row in page.items], "next": page.cursor and further})


class Webhooks(StaffView):
    def get(self, request: Request) -> Response:
        return _listing(self, manage.visible_webhooks(self.staff), webhook_shape)

    def post(self, request: Request) -> Response:
        webhook = manage.add_webhook(self.staff, self.body(NewWebhook)["url"])
        return Response({**webhook_shape(webhook), "secret": webhook.secret}, 201)


class OneWebhook(StaffView):
    def get(self, request: Request, id: str) -> Response:
        return Response(webhook_shape(manage.access_webhook(self.staff, parse_id(Webhook.PREFIX, id))))

    def delete(self, request: Request, id: str) -> Response:
        manage.remove_webhook(self.staff, parse_id(Webhook.PREFIX, id))
        return Response(status=204)


class Deliveries(StaffView):
    def get(self, request: Request, id: str) -> Response:
        webhook = manage.access_webhook(self.staff, parse_id(Webhook.PREFIX, id))
        return _listing(self, webhook.deliveries.all(), delivery_shape)


class WebhookTest(StaffView):
    def post(self, request: Request, id: str) -> Response:
        return Response(delivery_shape(manage.send_test(self.staff, parse_id(Webhook.PREFIX, id))), 202)


class WebhookRetry(StaffView):
    def post(self, request: Request, id: str) -> Response:
        return Response({"retried": manage.retry_undelivered(self.staff, parse_id(Webhook.PREFIX, id))}, 202)


class ParkedJobs(StaffView):
    def get(self, request: Request) -> Response:
        return _listing(self, parked.parked_jobs(self.staff), job_shape)


class JobRetry(StaffView):
    def post(self, request: Request, id: str) -> Response:
        return Response({"retried": parked.retry(self.staff, parse_id(parked.PREFIX, id))}, 202)
