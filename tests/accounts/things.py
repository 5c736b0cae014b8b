"""Accounts, groups, invitations and keys in a person's organisation, with names that must stay text."""

import uuid

from accounts.callers import Staff
from accounts.groups import create_group
from accounts.invitations import invite
from accounts.keys import create_key
from accounts.models import Group, Membership, Role
from accounts.organisations import create_user
from tenancy.ids import parse_id


def _word():
    return uuid.uuid4().hex


def _staff(person):
    return Staff(person.company.operator, frozenset(Role))


def make_account(person):
    other = person.company.person(f"<i>{_word() * 6}")
    email = f"{_word()}@example.com"
    return create_user(other.caller, email=email, name=f"<b>{_word() * 6}", roles=[Role.AUDITOR]).principal_id


def make_group(person):
    return create_group(_staff(person), f"<i>{_word() * 3}")


def join(group_id, principal_id):
    Membership.objects.create(group_id=parse_id(Group.PREFIX, group_id), principal_id=principal_id)


def make_invitation(person):
    return invite(_staff(person), email=f"{_word() * 2}@example.com", roles=[Role.ADMIN]).invitation


def make_key(person):
    return create_key(_staff(person), name=f"<i>{_word() * 3}").credential
