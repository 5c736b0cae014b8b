"""Which personas exist, and who answers for each. Never their files."""

from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse

from accounts.models import Principal
from memory.models import PersonaGrant
from memory.views.staff.access_base import AuditedPage


class Personas(AuditedPage):
    section = "staff:personas"

    def get(self, request: HttpRequest) -> HttpResponse:
        grants = Prefetch("persona__grants", PersonaGrant.objects.select_related("manager__user"))
        bots = Principal.objects.filter(organisation_id=self.staff.organisation_id, persona__isnull=False)
        return self.page(
            "staff/personas.html", self.paged(bots.select_related("persona").prefetch_related(grants))
        )
