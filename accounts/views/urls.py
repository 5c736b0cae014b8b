"""Only the pages of allauth that Memsteward uses, under the names by which allauth finds them."""

from allauth.account import views as allauth
from allauth.mfa.base import views as codes
from allauth.mfa.recovery_codes import views as recovery
from django.urls import path

from accounts.views import entrance, invitation, passwords, sso

urlpatterns = [
    path("sign-in", passwords.SignIn.as_view(), name="sign-in"),
    path("sign-in", passwords.SignIn.as_view(), name="account_login"),
    path("sign-in/code", passwords.SecondStep.as_view(), name="mfa_authenticate"),
    path("sign-in/reset", passwords.AskForReset.as_view(), name="account_reset_password"),
    path("sign-in/reset/sent", allauth.password_reset_done, name="account_reset_password_done"),
    path("sign-in/reset/<uidb36>/<key>", passwords.Reset.as_view(), name="account_reset_password_from_key"),
    path("sign-in/sso", sso.start, name="sso"),
    path("sign-in/sso/<slug:provider_id>/callback", sso.callback, name="openid_connect_callback"),
    path("sign-out", entrance.sign_out, name="sign-out"),
    path("enter/<token>", entrance.enter, name="enter"),
    path("invitation/<token>", invitation.invitation_page, name="invitation"),
    path("account/confirm", allauth.reauthenticate, name="account_reauthenticate"),
    path("account/confirm/code", codes.reauthenticate, name="mfa_reauthenticate"),
    path("account/password", allauth.password_change, name="account_change_password"),
    path("account/password/set", allauth.password_set, name="account_set_password"),
    path("account/two-step/on", passwords.TurnOnSecondStep.as_view(), name="mfa_activate_totp"),
    path("account/two-step/off", passwords.TurnOffSecondStep.as_view(), name="mfa_deactivate_totp"),
    path("account/recovery-codes", recovery.view_recovery_codes, name="mfa_view_recovery_codes"),
    path(
        "account/recovery-codes/new", passwords.NewRecoveryCodes.as_view(), name="mfa_generate_recovery_codes"
    ),
]
