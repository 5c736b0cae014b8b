"""The forms of getting in. allauth's keep their logic and take the console's words."""

from typing import Any

from allauth.account import forms as passwords
from allauth.mfa.base import forms as codes
from allauth.mfa.totp.forms import ActivateTOTPForm
from django import forms
from django.contrib.auth.password_validation import validate_password

from accounts.events import AccountEvent
from accounts.signin import account
from tenancy.actor import Actor

PASSWORD_HELP = "At least 12 characters. A few unrelated words work well."
_LABELS = {
    "login": "E-mail address",
    "email": "E-mail address",
    "oldpassword": "Current password",
    "password": "Password",
    "password1": "New password",
    "password2": "New password, again",
    "code": "Code",
}


class Line(forms.CharField):
    def validate(self, value: str) -> None:
        super().validate(value)
        if any(ord(character) < 32 or character == "\x7f" for character in value):
            raise forms.ValidationError("This can't hold line breaks or control characters.")


class Reworded(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.label = _LABELS[name]
            field.help_text = PASSWORD_HELP if name == "password1" else ""
            field.widget.attrs.pop("placeholder", None)


class SignInForm(Reworded, passwords.LoginForm):
    pass


class ResetForm(Reworded, passwords.ResetPasswordForm):
    pass


class ResetKeyForm(Reworded, passwords.ResetPasswordKeyForm):
    pass


class ChangePasswordForm(Reworded, passwords.ChangePasswordForm):
    pass


class SetPasswordForm(Reworded, passwords.SetPasswordForm):
    pass


class ConfirmPasswordForm(Reworded, passwords.ReauthenticateForm):
    pass


class CodeForm(Reworded, codes.AuthenticateForm):
    def _emit_authentication_failed(self, authenticator: object) -> None:
        actor = Actor.system(self.user.organisation_id)
        account.log(AccountEvent.SIGN_IN_FAILED, self.user, actor=actor, reason="code")


class ConfirmCodeForm(Reworded, codes.ReauthenticateForm):
    pass


class FirstCodeForm(Reworded, ActivateTOTPForm):
    pass


class NameForm(forms.Form):
    name = Line(label="Your name", max_length=200, widget=forms.TextInput({"autocomplete": "name"}))


class DetailsForm(NameForm):
    email = forms.EmailField(
        label="E-mail address",
        max_length=254,
        help_text="You sign in with it.",
        widget=forms.EmailInput({"autocomplete": "email"}),
    )


class AcceptForm(NameForm):
    password = forms.CharField(
        label="Choose a password",
        help_text=PASSWORD_HELP,
        strip=False,
        validators=[validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class OrganisationForm(forms.Form):
    organisation = forms.SlugField(
        label="Your organisation’s short name", max_length=64, help_text="Your admin can tell you."
    )
