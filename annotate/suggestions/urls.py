from django.urls import path

from annotate.suggestions import api as routes
from annotate.suggestions import views

pages = [path("projects/<int:project_id>/suggest/", views.suggest, name="suggest")]
api = [path("projects/<int:project_id>/suggest/", routes.Suggest.as_view(), name="suggest")]
