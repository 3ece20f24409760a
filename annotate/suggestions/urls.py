from django.urls import path

from annotate.suggestions import views

pages = [path("projects/<int:project_id>/suggest/", views.suggest, name="suggest")]
api = [
    path("projects/<int:project_id>/suggest/", views.Suggest.as_view(), name="suggest"),
    path("projects/<int:project_id>/align/", views.Align.as_view(), name="align"),
]
