"""Removing what has lapsed."""

from django.utils import timezone
from oauth2_provider.models import clear_expired

from accounts.links import remove_expired_links
from accounts.models import CacheEntry, Invitation, StaffReply
from accounts.models.retries import LIFETIME
from accounts.oauth.clients import remove_unused_clients


def remove_lapsed_rows() -> None:
    now = timezone.now()
    remove_expired_links()
    clear_expired()
    remove_unused_clients()
    Invitation.objects.filter(expires_at__lt=now).delete()
    CacheEntry.objects.filter(expires__lt=now).delete()
    StaffReply.objects.filter(created_at__lt=now - LIFETIME).delete()
