from django.urls import URLPattern, path

from annotate.editor import views

pages = [
    path("projects/<int:project_id>/annotate/", views.editor, name="editor"),
    path("projects/<int:project_id>/my-work/", views.my_work, name="my-work"),
    path("projects/<int:project_id>/adjudicate/", views.adjudicate, name="adjudicate"),
    path("pairs/<int:pair_id>/", views.pair, name="pair"),
]
api: list[URLPattern] = []
