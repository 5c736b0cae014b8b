"""Playing every topic's scenes in order of date."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from accounts.links import create_user_link, url_of
from accounts.models import Role
from accounts.organisations import ensure_organisation
from audit.models import Event
from memory.jobs import runner
from memory.models import Job
from memsteward.demo import (
    access,
    apps,
    cases,
    chats,
    control,
    imports,
    incidents,
    people,
    personas,
    policy,
    recalls,
    retention,
)
from memsteward.demo.clock import as_of
from memsteward.demo.company import HISTORY_DAYS, NAME, SLUG, Company

TOPICS = (
    people,
    access,
    apps,
    chats,
    imports,
    control,
    policy,
    recalls,
    retention,
    personas,
    cases,
    incidents,
)

_BETWEEN_SCENES = timedelta(minutes=7)


def load_demo() -> Company:
    """Needs no worker. Scenes before the company's last event are skipped, so a second run resumes."""
    with as_of(timezone.now() - timedelta(days=HISTORY_DAYS)):
        company = Company(ensure_organisation(SLUG, name=NAME))
    moment = company.organisation.created_at
    today = moment + timedelta(days=HISTORY_DAYS)
    reached = Event.objects.filter(organisation_id=company.organisation.id).latest("id").occurred_at
    scenes = [scene for topic in TOPICS for scene in topic.scenes(company)]
    for scene in sorted(scenes, key=lambda scene: -scene.days_ago):
        moment = max(today - timedelta(days=scene.days_ago), moment + _BETWEEN_SCENES)
        if moment > reached:
            with as_of(moment):
                _work(company)  # Whatever an interrupted run left queued.
                scene.play()
                _work(company)
    return company


def _work(company: Company) -> None:
    jobs = Job.objects.filter(organisation_id=company.organisation.id, parked_at=None).order_by("run_after")
    while job := jobs.filter(run_after__lte=timezone.now()).first():
        runner.run(job.principal_id, job.id)


def welcome(company: Company) -> str:
    """A new sign-in link for the first account of each role that is still active."""
    lines: dict[str, str] = {}
    for account in people.ACCOUNTS:
        title = ", ".join(Role(role).label for role in account.roles) or "Employee"
        user = company.organisation.users.filter(principal_id=company.id_of(account.person)).first()
        if title not in lines and user is not None and user.is_active:
            link = url_of(create_user_link(user, actor=company.operator).id, settings.SITE_URL)
            lines[title] = f"{title}, {account.name}:\n  {link}"
    return "\n".join(
        [
            f"Demo: {NAME}. Its people are invented. Each link works once, for a day.",
            *lines.values(),
            f"For another: memsteward sign-in-link --org {SLUG} --user maya",
        ]
    )
