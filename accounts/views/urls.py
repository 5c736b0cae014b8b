from django.urls import path

from accounts.views import entrance

urlpatterns = [
    path("sign-in", entrance.sign_in, name="sign-in"),
    path("sign-out", entrance.sign_out, name="sign-out"),
    path("enter/<token>", entrance.enter, name="enter"),
]
