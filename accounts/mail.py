"""The few mails that Memsteward sends. With no SMTP server set, none goes anywhere."""

import logging
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string

logger = logging.getLogger(__name__)


def can_send_mail() -> bool:
    return bool(settings.EMAIL_HOST)


def compose(template: str, to: str, context: dict[str, Any]) -> EmailMessage:
    """The template's first line is the subject."""
    subject, _, body = render_to_string(f"accounts/mail/{template}.txt", context).strip().partition("\n")
    return EmailMessage(subject, body.strip() + "\n", to=[to])


def send(message: EmailMessage) -> bool:
    if not can_send_mail():
        return False
    try:
        message.send()
    except (OSError, ValueError) as error:
        logger.warning("A mail could not be sent (%s)", type(error).__name__)
        return False
    return True
