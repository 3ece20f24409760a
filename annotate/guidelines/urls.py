from django.urls import path

from annotate.guidelines import api as routes
from annotate.guidelines import views

_guidelines = "projects/<int:project_id>/guidelines/"

pages = [
    path(_guidelines, views.guidelines, name="guidelines"),
    path(_guidelines + "edit/", views.edit, name="edit-guidelines"),
    path(_guidelines + "read/", views.mark_read, name="read-guidelines"),
]
api = [
    path(_guidelines, routes.Guidelines.as_view(), name="guidelines"),
    path(_guidelines + "preview/", routes.Preview.as_view(), name="preview-guidelines"),
    path(_guidelines + "versions/", routes.Versions.as_view(), name="guideline-versions"),
    path(_guidelines + "read/", routes.Read.as_view(), name="read-guidelines"),
]
