from django.urls import path

from annotate.jobs import views

pages = [path("jobs/<int:job_id>/cancel/", views.cancel, name="cancel-job")]
api = [
    path("projects/<int:project_id>/jobs/", views.Jobs.as_view(), name="jobs"),
    path("jobs/<int:job_id>/", views.Detail.as_view(), name="job"),
    path("jobs/<int:job_id>/cancel/", views.Cancel.as_view(), name="cancel-job"),
]
