from django.db import models

from tenancy.models import OwnedModel


class Wording(OwnedModel):
    """A keyed print of a memory's text, or of one sentence of it, by which its echo is recognised.

    It outlives the memory, because a client can send a context back long after the delete.
    """

    subject_id = models.UUIDField()
    words = models.PositiveIntegerField()
    # Part of a keyed rolling hash. It finds the few places in a message that are worth a fingerprint.
    sieve = models.PositiveIntegerField()
    fingerprint = models.BinaryField()

    class Meta(OwnedModel.Meta):
        constraints = (
            models.UniqueConstraint(
                fields=["owner_id", "subject_id", "fingerprint"], name="one_row_a_wording"
            ),
        )
