from django.urls import path

from annotate.systems import api as routes
from annotate.systems import views

pages = [
    path("projects/<int:project_id>/systems/", views.systems, name="systems"),
    path("projects/<int:project_id>/systems/scores/", views.score, name="score-systems"),
    path("projects/<int:project_id>/systems/cell/", views.confused_pairs, name="confused-pairs"),
    path("projects/<int:project_id>/systems/download/", views.download, name="download-results"),
]
api = [
    path("projects/<int:project_id>/systems/comparison/", routes.Systems.as_view(), name="comparison"),
    path("projects/<int:project_id>/systems/scores/", routes.Scores.as_view(), name="score-systems"),
    path("projects/<int:project_id>/systems/cell/", routes.ConfusedPairs.as_view(), name="confused-pairs"),
    path("projects/<int:project_id>/systems/download/", routes.Tables.as_view(), name="download-results"),
]
