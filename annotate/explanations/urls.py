from django.urls import path

from annotate.explanations import api as routes
from annotate.explanations import views

_ONE = "projects/<int:project_id>/explain/<int:explanation_id>/"

pages = [
    path("projects/<int:project_id>/explain/", views.explain, name="explain"),
    path(_ONE, views.explanation, name="explanation"),
    path(f"{_ONE}drawing/", views.download, name="explanation-drawing"),
    path(f"{_ONE}remove/", views.remove, name="remove-explanation"),
]
api = [
    path("projects/<int:project_id>/explain/", routes.Explain.as_view(), name="explain"),
    path(_ONE, routes.Explanation.as_view(), name="explanation"),
    path(f"{_ONE}drawing/", routes.Drawing.as_view(), name="explanation-drawing"),
]
