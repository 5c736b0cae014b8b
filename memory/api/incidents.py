from typing import Any, ClassVar

from rest_framework.request import Request
from rest_framework.response import Response

from accounts.callers import Right
from accounts.models import Credential, Principal
from memory.api.access.base import AccessView
from memory.api.base import PersonView
from memory.api.fields import Body, Moment, Name
from memory.api.replies import Reply, site_url
from memory.api.requests import PageQuery
from memory.api.shapes import Shape
from memory.incidents import manage
from memory.incidents.exposure import Exposure, exposures
from memory.incidents.notices import dismiss, unread_notices
from memory.incidents.selection import draft_incident, preview
from memory.models import Import, Incident, Notice
from tenancy.ids import parse_id, public_id


class SelectionBody(Body):
    key = Name(required=False)
    channel = Name(required=False)
    import_id = Name(required=False)
    conversation_id = Name(required=False)
    user_id = Name(required=False)
    since = Moment(required=False)
    until = Moment(required=False)


class IncidentBody(SelectionBody):
    name = Name()


def incident_shape(incident: Any) -> Shape:
    """Takes one that `incidents_of` gave."""
    fields = ("name", "status", "memories", "people", "channel", "conversation_id", "since", "until")
    return {
        "id": incident.public_id,
        **{name: getattr(incident, name) for name in (*fields, "selection_lost", "created_at")},
        "key": incident.key_id and public_id(Credential.PREFIX, incident.key_id),
        "import_id": incident.import_id and public_id(Import.PREFIX, incident.import_id),
        "person": incident.person_id and public_id(Principal.PREFIX, incident.person_id),
    }


def exposure_shape(exposure: Exposure) -> Shape:
    return exposure._asdict() | {"person": exposure.person.public_id, "user_id": exposure.person.external_id}


def notice_shape(notice: Notice) -> Shape:
    fields = ("verdict", "memories", "created_at", "updated_at")
    return {"id": notice.public_id, **{name: getattr(notice, name) for name in fields}}


def told_shape(notice: Any) -> Shape:
    who = {"person": public_id(Principal.PREFIX, notice.principal_id), "user_id": notice.user_id or None}
    return notice_shape(notice) | who | {"dismissed_at": notice.dismissed_at}


class IncidentView(AccessView):
    def incident(self, id: str) -> Incident:
        return manage.access_incident(self.staff, parse_id(Incident.PREFIX, id))


class Incidents(IncidentView):
    def get(self, request: Request) -> Response:
        return self.listing(manage.incidents_of(self.staff), incident_shape)

    def post(self, request: Request) -> Response:
        body = self.body(IncidentBody)
        name = body.pop("name")
        incident = manage.open_incident(self.staff, draft_incident(self.staff, **body), name=name)
        return Response(incident_shape(incident), 201)


class IncidentPreview(IncidentView):
    def post(self, request: Request) -> Response:
        found = preview(self.staff, draft_incident(self.staff, **self.body(SelectionBody)))
        return Response(found._asdict() | {"complete": found.complete})


class OneIncident(IncidentView):
    def get(self, request: Request, id: str) -> Response:
        return Response(incident_shape(self.incident(id)))


class IncidentPeople(IncidentView):
    def get(self, request: Request, id: str) -> Response:
        return self.listing(self.incident(id).notices.all(), told_shape)


class IncidentConversations(IncidentView):
    def get(self, request: Request, id: str) -> Response:
        asked = self.query(PageQuery)
        found = exposures(self.staff, self.incident(id).id, size=asked["limit"], cursor=asked["cursor"])
        following = f"{site_url(request)}{request.path}?limit={asked['limit']}&cursor={found.cursor}"
        return Response({"items": list(map(exposure_shape, found.items)), "next": found.cursor and following})


class IncidentStep(IncidentView):
    step: ClassVar[str]

    def post(self, request: Request, id: str) -> Response:
        self.body(Body)
        return Response(incident_shape(manage.take_step(self.staff, self.incident(id).id, self.step)), 202)


class QuarantineAgain(IncidentStep):
    step = Incident.Status.QUARANTINING


class RestoreIncident(IncidentStep):
    step = Incident.Status.RESTORING


class PurgeIncident(IncidentStep):
    step = Incident.Status.PURGING


class Notices(PersonView):
    needs = {"GET": Right.INSPECT}

    def get(self, request: Request) -> Response:
        return self.read_list(lambda: unread_notices(self.caller), notice_shape)


class DismissNotice(PersonView):
    needs = {"POST": Right.WRITE}

    def post(self, request: Request, id: str) -> Response:
        self.body(Body)

        def action() -> Reply:
            dismiss(self.caller, parse_id(Notice.PREFIX, id))
            return Reply(204)

        return self.write(action)
