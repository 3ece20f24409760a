from django.urls import path

from annotate.workspace import api as routes
from annotate.workspace import scheme_api, views

_project = "projects/<int:project_id>/"
_member = _project + "people/<int:user_id>/"

pages = [
    path(_project, views.overview, name="project"),
    path(_project + "settings/", views.settings, name="settings"),
    path(_project + "settings/shown/", views.change_shown, name="change-shown"),
    path(_project + "archive/", views.archive, name="archive-project"),
    path(_project + "delete/", views.delete, name="delete-project"),
    path(_project + "scheme/", views.scheme, name="scheme"),
    path(_project + "scheme.toml", views.download_scheme, name="download-scheme"),
    path(_member, views.change_member, name="change-member"),
    path(_member + "remove/", views.remove_member, name="remove-member"),
]
api = [
    path(_project, routes.Detail.as_view(), name="project"),
    path(_project + "scheme/", scheme_api.ProjectScheme.as_view(), name="scheme"),
    path(_project + "scheme/trial/", scheme_api.SchemeTrial.as_view(), name="scheme-trial"),
    path(_member, routes.Member.as_view(), name="member"),
]
