from django.urls import path

from annotate.projects import api as routes
from annotate.projects import views

_project = "projects/<int:project_id>/"
_member = _project + "people/<int:user_id>/"
_invitation = _project + "invitations/<int:invitation_id>/"
_reset_link = _project + "reset-links/<int:reset_link_id>/"

pages = [
    path("", views.projects, name="projects"),
    path("projects/new/", views.new_project, name="new-project"),
    path(_project + "people/", views.people_page, name="people"),
    path(_member + "reset-link/", views.reset_link, name="reset-link"),
    path(_invitation + "withdraw/", views.withdraw_invitation, name="withdraw-invitation"),
    path(_reset_link + "withdraw/", views.withdraw_reset_link, name="withdraw-reset-link"),
    path("reset/<uidb64>/<token>/", views.ResetPassword.as_view(), name="reset-password"),
    path("join/<slug:secret>/", views.join, name="join"),
]
api = [
    path("projects/", routes.Projects.as_view(), name="projects"),
    path(_project + "people/", routes.Members.as_view(), name="members"),
    path(_member + "reset-link/", routes.MakeResetLink.as_view(), name="reset-link"),
    path(_project + "reset-links/", routes.ResetLinks.as_view(), name="reset-links"),
    path(_reset_link, routes.WithdrawResetLink.as_view(), name="withdraw-reset-link"),
    path(_project + "invitations/", routes.Invitations.as_view(), name="invitations"),
    path(_invitation, routes.WithdrawInvitation.as_view(), name="invitation"),
]
