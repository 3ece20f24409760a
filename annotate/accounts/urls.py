from django.contrib.auth import views as auth
from django.urls import path

from annotate.accounts import api as routes
from annotate.accounts import views

pages = [
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("account/", views.account, name="account"),
    path("account/password/", views.ChangePassword.as_view(), name="change-password"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("reset/<uidb64>/<token>/", views.ResetPassword.as_view(), name="reset-password"),
]
api = [
    path("me/", routes.Me.as_view(), name="me"),
    path("tokens/", routes.Tokens.as_view(), name="tokens"),
    path("tokens/<int:token_id>/", routes.RevokeToken.as_view(), name="token"),
]
