from django.conf import settings
from django.db import models

from accounts.models.credentials import Credential
from accounts.models.users import User


class Connection(models.Model):
    """A person's consent to one OAuth app. The app's tokens act as this credential, and end with it."""

    credential = models.OneToOneField(Credential, primary_key=True, on_delete=models.CASCADE)
    application = models.ForeignKey(
        settings.OAUTH2_PROVIDER_APPLICATION_MODEL, on_delete=models.CASCADE, related_name="connections"
    )
    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    # Where the consent was sent. An app chooses its own name, so this says more about who it is.
    returns_to = models.TextField()
    asked_to_write = models.BooleanField()
