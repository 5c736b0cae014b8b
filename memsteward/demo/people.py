"""Who works at the company, and the apps that they talk to."""

from collections.abc import Iterator
from typing import NamedTuple

from accounts.callers import caller_for_operator
from accounts.credentials import create_service_key, create_token
from accounts.models import Role
from accounts.organisations import create_user
from memsteward.demo.company import CHAT, DOMAIN, EDITOR, MAIL, SLACK, App, Company, Scene, scene


class Account(NamedTuple):
    person: str
    name: str
    roles: tuple[Role, ...] = ()


# Others (ravi, elin, kofi) have no account: their apps' first write creates them.
ACCOUNTS = (
    Account("maya", "Maya Lindqvist"),
    Account("arun", "Arun Okafor", (Role.ADMIN,)),
    Account("edith", "Edith Marchetti", (Role.EDISCOVERY,)),
    Account("oskar", "Oskar Nakamura", (Role.AUDITOR,)),
    Account("tomas", "Tomás Whitlock"),
)


def scenes(company: Company) -> Iterator[Scene]:
    for account in ACCOUNTS:
        yield scene(129, _open_account, company, account)
    for days_ago, app in ((128, CHAT), (127, SLACK), (96, MAIL), (6, EDITOR)):
        yield scene(days_ago, _connect, company, app)
    yield scene(48, lambda: create_token(company.in_console("maya"), name="Notes script", read_only=True))


def _open_account(company: Company, account: Account) -> None:
    caller = caller_for_operator(company.organisation, account.person)
    create_user(caller, email=f"{account.person}@{DOMAIN}", name=account.name, roles=account.roles)


def _connect(company: Company, app: App) -> None:
    create_service_key(actor=company.staff("arun").actor, name=app.name)
