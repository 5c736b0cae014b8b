"""The admin routes on accounts, groups, invitations, keys and single sign-on."""
