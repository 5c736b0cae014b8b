from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.utils import timezone


class EmbedderChoice(models.Model):
    """An embedder that the operator chose for search. The latest row counts; with none, the built-in does.

    A control table: its one vector is of a fixed sentence.
    """

    id = models.AutoField(primary_key=True)
    # Empty for a return to the built-in model.
    name = models.TextField()
    # The vector of a fixed sentence, which tells whether the name still leads to the same model.
    probe = ArrayField(models.FloatField())
    # similarity * gain + offset puts this model on the built-in one's scale.
    gain = models.FloatField(default=1)
    offset = models.FloatField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
