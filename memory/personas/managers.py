"""Making a persona, and who may manage it.

As for cases, a permission group stands for each holder of a grant, since most people have no account.
"""

from uuid import UUID, uuid4

from django.contrib.auth.models import Group, Permission
from django.db.models import QuerySet
from guardian.shortcuts import get_objects_for_group

from accounts.callers import PERSONA_PREFIX, PERSONA_RIGHTS, Caller, Right, check_user_id
from accounts.models import Organisation, Principal
from accounts.pauses import first_profile
from accounts.principals import changing, require_active
from audit import log as audit
from ledger import writer as ledger
from ledger.kinds import Kind
from memory.models import Persona, PersonaGrant
from memory.personas.events import PersonaEvent
from memory.personas.files import require_persona
from tenancy.actor import Actor
from tenancy.errors import Invalid, NotFound, Refused
from tenancy.ids import public_id
from tenancy.scope import owner_scope

MANAGE = "manage_persona"
MAX_NAME_CHARS = 100
MANAGER_RIGHTS = PERSONA_RIGHTS | {
    Right.INSPECT,
    Right.READ_SETTINGS,
    Right.CHANGE_SETTINGS,
    Right.EXPORT,
    Right.ERASE,
}
_STANDS_FOR = "persona-manager:"


def new_persona_id() -> str:
    return public_id(PERSONA_PREFIX, uuid4())


def create_persona(
    actor: Actor, name: str, *, manager_id: UUID | None = None, persona_id: str | None = None
) -> Persona:
    """With no manager, only service keys reach it."""
    organisation = Organisation.objects.get(id=actor.organisation_id)
    persona_id = persona_id or new_persona_id()
    with owner_scope(key := organisation.principal_id_of(persona_id)):
        principal = Principal.objects.create(
            id=key, organisation=organisation, kind=Principal.Kind.PERSONA, external_id=persona_id
        )
        first_profile(key).save(force_insert=True)
        persona = Persona.objects.create(principal=principal, name=name)
        audit.record(PersonaEvent.CREATED, actor=actor, principal=key)
        if manager_id is not None:
            _grant(key, manager_id, actor)
    return persona


def personas_in(organisation_id: UUID) -> QuerySet[Persona]:
    return Persona.objects.filter(principal__organisation_id=organisation_id).select_related("principal")


def personas_of(person: Caller) -> QuerySet[Persona]:
    """A token that is an agent's, or bound to one project, doesn't carry the person's grants."""
    person.require(Right.READ_SETTINGS)
    personas = personas_in(person.organisation_id)
    group = Group.objects.filter(name=f"{_STANDS_FOR}{person.principal_id}").first()
    if (
        group is None
        or Principal.objects.filter(id=person.principal_id, deactivated_at__isnull=False).exists()
    ):
        return personas.none()
    granted: QuerySet[Persona] = get_objects_for_group(
        group, f"memory.{MANAGE}", personas, accept_global_perms=False
    )
    return granted


def find_persona(among: QuerySet[Persona], persona_id: str) -> Persona:
    persona = among.filter(principal__external_id=persona_id).first()
    if persona is None:
        raise NotFound("There is no such persona, or you don't manage it.")
    return persona


def as_manager(person: Caller, persona: Persona) -> Caller:
    """For a persona from `personas_of`. A credential may do no more for it than for its own person."""
    rights = (MANAGER_RIGHTS | {Right.MINT_TOKENS}) & person.rights
    if Right.WRITE in person.rights:
        rights |= {Right.WRITE_FILES}
    return Caller(person.actor, persona.pk, rights, persona=True)


def rename(caller: Caller, name: str) -> None:
    require_persona(caller, Right.CHANGE_SETTINGS)
    with changing(caller):
        Persona.objects.filter(pk=caller.principal_id).update(name=name)
        audit.record(PersonaEvent.RENAMED, actor=caller.actor, principal=caller.principal_id)


def managers_of(caller: Caller) -> QuerySet[Principal]:
    require_persona(caller, Right.READ_SETTINGS)
    ids = PersonaGrant.objects.filter(content_object=caller.principal_id).values("manager")
    return Principal.objects.filter(id__in=ids).select_related("user").order_by("external_id")


def add_manager(caller: Caller, user_id: str) -> Principal:
    require_persona(caller, Right.CHANGE_SETTINGS)
    organisation = Organisation.objects.get(id=caller.organisation_id)
    people = Principal.objects.filter(
        organisation=organisation, kind=Principal.Kind.PERSON, erasing=False, deactivated_at=None
    )
    person = people.filter(id=organisation.principal_id_of(check_user_id(user_id, "user_id"))).first()
    person = person or people.filter(user__email__iexact=user_id).first()
    if person is None:
        raise Invalid.field("user_id", "Give the user id or e-mail address of an active person here.")
    with changing(caller):
        _grant(caller.principal_id, person.id, caller.actor)
    return person


def _grant(persona_id: UUID, manager_id: UUID, actor: Actor) -> None:
    _, created = PersonaGrant.objects.get_or_create(
        content_object_id=persona_id,
        manager_id=manager_id,
        group=Group.objects.get_or_create(name=f"{_STANDS_FOR}{manager_id}")[0],
        permission=Permission.objects.get(content_type__app_label="memory", codename=MANAGE),
    )
    if created:
        audit.record(PersonaEvent.MANAGER_ADDED, actor=actor, principal=persona_id, manager=manager_id)


def remove_manager(caller: Caller, manager_id: UUID) -> None:
    require_persona(caller, Right.CHANGE_SETTINGS)
    with changing(caller):
        managers = managers_of(caller)
        if not managers.filter(id=manager_id).exists():
            raise NotFound("This persona has no such manager.")
        if not managers.exclude(id=manager_id).filter(deactivated_at=None).exists():
            raise Refused("This is the last manager. Add another first.", code="last_manager")
        PersonaGrant.objects.filter(content_object=caller.principal_id, manager=manager_id).delete()
        key, actor = caller.principal_id, caller.actor
        audit.record(PersonaEvent.MANAGER_REMOVED, actor=actor, principal=key, manager=manager_id)
        ledger.record(
            Kind.MANAGER_REMOVED, organisation=actor.organisation_id, principal=key, subject=manager_id
        )


def first_manager(person: Caller) -> UUID:
    """Whoever makes a persona manages it. An app may name someone who has yet to write."""
    person.require(Right.CHANGE_SETTINGS)
    with changing(person):
        require_active(person.principal_id)
    return person.principal_id
