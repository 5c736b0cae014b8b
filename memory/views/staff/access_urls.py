from django.urls import path

from memory.views.staff import accounts, groups, keys, review, sso

urlpatterns = [
    path("review", review.Review.as_view(), name="review"),
    path("accounts", accounts.Accounts.as_view(), name="accounts"),
    path("accounts/<id>", accounts.OneAccount.as_view(), name="account"),
    path("accounts/<id>/deactivate", accounts.Deactivate.as_view(), name="deactivate"),
    path("accounts/<id>/reactivate", accounts.Reactivate.as_view(), name="reactivate"),
    path("invitations", accounts.Invitations.as_view(), name="invitations"),
    path("invitations/<id>/revoke", accounts.RevokeInvitation.as_view(), name="revoke-invitation"),
    path("groups", groups.Groups.as_view(), name="groups"),
    path("groups/<id>", groups.OneGroup.as_view(), name="group"),
    path("groups/<id>/edit", groups.EditGroup.as_view(), name="edit-group"),
    path("keys", keys.Keys.as_view(), name="keys"),
    path("keys/new", keys.NewKey.as_view(), name="new-key"),
    path("keys/<id>/rotate", keys.RotateKey.as_view(), name="rotate-key"),
    path("keys/<id>/revoke", keys.RevokeKey.as_view(), name="revoke-key"),
    path("sso", sso.SingleSignOn.as_view(), name="sso"),
]
