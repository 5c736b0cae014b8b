from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.api.access.base import AccessView
from memory.api.fields import Body
from memory.api.shapes import Shape
from memory.overview.figures import DEFAULT_DAYS, Figures, overview


class OverviewQuery(Body):
    days = serializers.IntegerField(default=DEFAULT_DAYS)


def figures_shape(figures: Figures) -> Shape:
    return {
        "writes": figures.writes,
        "refusals": figures.refusals,
        "recalls": figures.recalls,
        "recall_ms": figures.recall_ms._asdict(),
        "queue_lag_ms": figures.queue_lag_ms._asdict(),
        "tokens": {"received": figures.tokens_received, "counted": figures.tokens_counted},
    }


class AdminOverview(AccessView):
    def get(self, request: Request) -> Response:
        found = overview(self.staff, **self.query(OverviewQuery))
        days = [
            {"date": day.date.isoformat(), **figures_shape(day.figures), "open_erasures": day.open_erasures}
            for day in found.days
        ]
        return Response({"totals": figures_shape(found.totals), "days": days, "now": found.now._asdict()})
