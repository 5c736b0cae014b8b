from django.urls import path

from memory.api.access import accounts, groups, keys, sso

urlpatterns = [
    path("review", keys.Review.as_view(), name="review"),
    path("accounts", accounts.Accounts.as_view(), name="accounts"),
    path("accounts/<id>", accounts.OneAccount.as_view(), name="account"),
    path("deactivations", accounts.Deactivations.as_view(), name="deactivations"),
    path("reactivations", accounts.Reactivations.as_view(), name="reactivations"),
    path("invitations", accounts.Invitations.as_view(), name="invitations"),
    path("invitations/<id>", accounts.OneInvitation.as_view(), name="invitation"),
    path("groups", groups.Groups.as_view(), name="groups"),
    path("groups/<id>", groups.OneGroup.as_view(), name="group"),
    path("groups/<id>/members", groups.Members.as_view(), name="members"),
    path("groups/<id>/members/<path:user_id>", groups.OneMember.as_view(), name="member"),
    path("keys", keys.Keys.as_view(), name="keys"),
    path("keys/<id>", keys.OneKey.as_view(), name="key"),
    path("keys/<id>/rotate", keys.Rotate.as_view(), name="rotate-key"),
    path("sso", sso.SingleSignOn.as_view(), name="sso"),
]
