from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.generic import RedirectView

from annotate.accounts import api as routes
from annotate.accounts import views

pages = [
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", login_not_required(auth.LogoutView.as_view()), name="sign-out"),
    path("account/", views.account, name="account"),
    path("account/password/", views.ChangePassword.as_view(), name="change-password"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("admin/password_change/", RedirectView.as_view(pattern_name="change-password"), name="admin-password"),
]
api = [
    path("me/", routes.Me.as_view(), name="me"),
    path("tokens/", routes.Tokens.as_view(), name="tokens"),
    path("tokens/<int:token_id>/", routes.RevokeToken.as_view(), name="token"),
]
