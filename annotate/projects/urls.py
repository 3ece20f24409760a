from django.urls import path

from annotate.projects import api as routes
from annotate.projects import views

_project = "projects/<int:project_id>/"
_member = _project + "people/<int:user_id>/"
_invitation = _project + "invitations/<int:invitation_id>/"

pages = [
    path("", views.projects, name="projects"),
    path("projects/new/", views.new_project, name="new-project"),
    path(_project + "people/", views.people_page, name="people"),
    path(_member + "reset-link/", views.reset_link, name="reset-link"),
    path(_invitation + "withdraw/", views.withdraw_invitation, name="withdraw-invitation"),
    path("join/<slug:secret>/", views.join, name="join"),
]
api = [
    path("projects/", routes.Projects.as_view(), name="projects"),
    path(_project + "people/", routes.Members.as_view(), name="members"),
    path(_member + "reset-link/", routes.ResetLink.as_view(), name="reset-link"),
    path(_project + "invitations/", routes.Invitations.as_view(), name="invitations"),
    path(_invitation, routes.WithdrawInvitation.as_view(), name="invitation"),
]
