import re
from datetime import timedelta

import pytest
from django.utils import timezone

from audit.models import Event
from memory.models import Job, Memory, Proposal
from memsteward.demo import loading
from memsteward.demo.company import scene
from memsteward.demo.loading import load_demo, welcome
from tenancy.scope import owner_scope
from tests.cast import tables_holding
from tests.console.visitors import signed_in


def test_the_demo_has_months_of_history_loads_once_and_lets_each_role_in(database):
    company = load_demo()

    events = list(Event.objects.order_by("id"))
    times = [event.occurred_at for event in events]
    assert times == sorted(times)
    assert times[0] < timezone.now() - timedelta(days=120) and times[-1] < timezone.now()
    assert not Job.objects.filter(attempts__gt=0).exists()
    with owner_scope(company.id_of("maya")):
        assert Memory.objects.count() >= 15
        assert Memory.objects.earliest("created_at").created_at < timezone.now() - timedelta(days=100)
        assert Proposal.objects.count() >= 2
    assert tables_holding("tealeaf") == tables_holding("office garage") == set()

    load_demo()
    assert Event.objects.count() == len(events)

    links = re.findall(r"/enter/\w+", welcome(company))
    roles = [signed_in(link).get("/memories").wsgi_request.user.roles for link in links]
    assert roles == [[], ["admin"], ["ediscovery"], ["auditor"]]


def test_an_interrupted_load_resumes(database, monkeypatch):
    class PowerCut:
        @staticmethod
        def scenes(company):
            yield scene(100, lambda: 1 / 0)

    monkeypatch.setattr(loading, "TOPICS", (loading.people, PowerCut))
    with pytest.raises(ZeroDivisionError):
        load_demo()
    monkeypatch.setattr(loading, "TOPICS", (loading.people,))

    keys = load_demo().organisation.credentials.filter(kind="service_key")
    assert keys.count() == len({key.name for key in keys}) == 4
