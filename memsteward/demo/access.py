"""What the admin did: formed groups, rotated a key, and deactivated someone who left."""

from collections.abc import Iterator
from datetime import timedelta

from accounts.groups import add_member, create_group
from accounts.keys import rotate_key
from accounts.people import deactivate
from memsteward.demo.company import MAIL, Company, Scene, scene

GROUPS = {
    "Product": ("maya", "elin", "tomas"),
    "Purchasing": ("ravi",),
    "Customer support": ("kofi",),
    "Legal and compliance": ("edith", "oskar"),
}


def scenes(company: Company) -> Iterator[Scene]:
    def form(name: str) -> None:
        admin = company.staff("arun")
        group = create_group(admin, name)
        for person in GROUPS[name]:
            add_member(admin, group.id, person)

    for name in GROUPS:
        yield scene(102, form, name)
    yield scene(
        21, lambda: rotate_key(company.staff("arun"), company.key(MAIL).id, overlap=timedelta(days=7))
    )
    yield scene(12, lambda: deactivate(company.staff("arun"), company.id_of("kofi")))
