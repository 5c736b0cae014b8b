from django.apps import apps

from memory.lifecycle.stores import CASE_EXPORTS, IDENTITY, KEPT, PRESERVED, SESSIONS, STORES
from tenancy.models import OwnedModel

REGISTERED = [store.model_label for store in (*STORES, SESSIONS, IDENTITY, PRESERVED, CASE_EXPORTS)]


def test_every_model_is_erased_or_has_a_reason_to_stay():
    """Add a new model to memory/lifecycle/stores.py."""
    models = [model._meta.label for model in apps.get_models(include_auto_created=True)]
    assert sorted([*REGISTERED, *KEPT]) == sorted(models)


def test_no_table_of_owner_data_stays():
    assert [label for label in KEPT if issubclass(apps.get_model(label), OwnedModel)] == []


def test_every_store_has_a_name_of_its_own_and_a_working_look_up(owner):
    assert len({store.name for store in STORES}) == len(STORES)
    with owner.scope():
        assert [store.name for store in STORES if store.rows(owner.id).exists()] == []
