from django.urls import path

from annotate.projects import api as routes
from annotate.projects import people_views, views

_project = "projects/<int:project_id>/"
_member = _project + "people/<int:user_id>/"
_invitation = _project + "invitations/<int:invitation_id>/"

pages = [
    path("", views.projects, name="projects"),
    path("projects/new/", views.new_project, name="new-project"),
    path(_project, views.overview, name="project"),
    path(_project + "settings/", views.settings, name="settings"),
    path(_project + "people/", people_views.people, name="people"),
    path(_member, people_views.change_member, name="change-member"),
    path(_member + "remove/", people_views.remove_member, name="remove-member"),
    path(_member + "reset-link/", people_views.reset_link, name="reset-link"),
    path(_invitation + "withdraw/", people_views.withdraw_invitation, name="withdraw-invitation"),
    path("join/<slug:secret>/", people_views.join, name="join"),
]
api = [
    path("projects/", routes.Projects.as_view(), name="projects"),
    path(_project, routes.Detail.as_view(), name="project"),
    path(_project + "people/", routes.Members.as_view(), name="members"),
    path(_member, routes.Member.as_view(), name="member"),
    path(_member + "reset-link/", routes.ResetLink.as_view(), name="reset-link"),
    path(_project + "invitations/", routes.Invitations.as_view(), name="invitations"),
    path(_invitation, routes.WithdrawInvitation.as_view(), name="invitation"),
]
