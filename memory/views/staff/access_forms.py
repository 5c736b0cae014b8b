"""The forms of the pages on accounts, groups, keys and single sign-on."""

from typing import Any

from django import forms
from django.utils.html import format_html

from accounts.keys import KINDS, MAX_OVERLAP
from accounts.models import Role
from accounts.views.forms import Line

ROLE_DUTIES = {
    Role.ADMIN: "Manages accounts, keys, policy and retention.",
    Role.EDISCOVERY: "Opens legal cases, which can read and hold anyone’s memories.",
    Role.AUDITOR: "Reads the audit log and the settings, and changes nothing.",
}


class RoleChoice(forms.MultipleChoiceField):
    def __init__(self, **options: Any) -> None:
        choices = [
            (role.value, format_html('<strong>{}</strong> <span class="muted">{}</span>', role.label, duty))
            for role, duty in ROLE_DUTIES.items()
        ]
        super().__init__(choices=choices, required=False, widget=forms.CheckboxSelectMultiple, **options)


class RolesForm(forms.Form):
    roles = RoleChoice(
        label="Staff roles", help_text="Only the members of a legal case can read what is remembered."
    )
    # What the admin was looking at.
    expected = forms.CharField(required=False, widget=forms.HiddenInput)


USER_ID = forms.TextInput(
    {
        "placeholder": "The id that your apps use for them",
        "autocomplete": "off",
        "autocapitalize": "none",
        "spellcheck": "false",
    }
)


class PersonForm(forms.Form):
    user_id = forms.CharField(label="User id", max_length=200, widget=USER_ID)


class InvitationForm(forms.Form):
    email = forms.EmailField(label="E-mail address", max_length=254)
    user_id = forms.CharField(
        label="User id (optional)",
        max_length=200,
        required=False,
        empty_value=None,
        help_text="Give it if your apps know this person, so that the account opens their memory. They will "
        "prove it is theirs by opening their memory from the app once.",
    )
    roles = RoleChoice(label="Staff roles", help_text="Only roles that you hold yourself.")


class GroupForm(forms.Form):
    name = Line(label="Name of the group", max_length=100)


class KeyForm(forms.Form):
    name = Line(label="Name", max_length=100, help_text="People see it as the app’s name in their activity.")
    kind = forms.ChoiceField(
        label="Kind",
        choices=[(kind.value, kind.label) for kind in KINDS],
        help_text="A service key lets an app read and write anyone’s memory. "
        "An admin key only runs the admin API.",
    )
    roles = RoleChoice(label="Roles, for an admin key", help_text="Only roles that you hold yourself.")


class RotationForm(forms.Form):
    hours = forms.TypedChoiceField(
        label="The old key stops working",
        coerce=int,
        initial=24,
        choices=[
            (0, "At once"),
            (1, "In an hour"),
            (24, "In a day"),
            (7 * 24, "In a week"),
            (MAX_OVERLAP.days * 24, f"In {MAX_OVERLAP.days} days"),
        ],
    )


class ProviderForm(forms.Form):
    name = Line(label="Name", max_length=100, help_text="As people know it, such as Okta or Company login.")
    issuer = Line(
        label="Issuer", max_length=500, help_text="The provider’s issuer address, exactly as it gives it."
    )
    client_id = Line(label="Client id", max_length=500)
    client_secret = Line(
        label="Client secret",
        max_length=2000,
        required=False,
        help_text="It is never shown again. Leave it empty to keep the one that is saved.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    version = forms.IntegerField(min_value=0, widget=forms.HiddenInput)
