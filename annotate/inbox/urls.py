from django.urls import path

from annotate.inbox import api as routes
from annotate.inbox import views

pages = [
    path("inbox/", views.inbox, name="inbox"),
    path("inbox/<int:annotation_id>/", views.answer, name="answer-thread"),
]
api = [
    path("inbox/", routes.Threads.as_view(), name="inbox"),
    path("inbox/count/", routes.Count.as_view(), name="inbox-count"),
]
