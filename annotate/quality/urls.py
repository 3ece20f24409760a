from django.urls import path

from annotate.quality import api as routes
from annotate.quality import views

pages = [
    path("projects/<int:project_id>/dashboard/", views.show_dashboard, name="dashboard"),
    path("projects/<int:project_id>/pairs/", views.browse_pairs, name="pairs"),
]
api = [
    path("projects/<int:project_id>/dashboard/", routes.Dashboard.as_view(), name="dashboard"),
    path("projects/<int:project_id>/pairs/", routes.Pairs.as_view(), name="pairs"),
]
