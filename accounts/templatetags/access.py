from collections.abc import Iterable

from django import template

from accounts.models import Role

register = template.Library()


@register.filter
def role_names(roles: Iterable[str]) -> list[str]:
    return [Role(role).label for role in roles]
