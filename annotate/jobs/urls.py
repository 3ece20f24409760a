from django.urls import path

from annotate.jobs import api as routes
from annotate.jobs import views

pages = [path("jobs/<int:job_id>/cancel/", views.cancel, name="cancel-job")]
api = [
    path("projects/<int:project_id>/jobs/", routes.Jobs.as_view(), name="jobs"),
    path("jobs/<int:job_id>/", routes.Detail.as_view(), name="job"),
    path("jobs/<int:job_id>/cancel/", routes.Cancel.as_view(), name="cancel-job"),
]
