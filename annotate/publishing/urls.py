from django.urls import path

from annotate.publishing import api as routes
from annotate.publishing import views

_project = "projects/<int:project_id>/"
_release = "releases/<int:release_id>/"

pages = [
    path(_project + "publish/", views.publish, name="publish"),
    path(_release + "download/", views.download, name="download-release"),
    path(_release + "delete/", views.delete, name="delete-release"),
    path(_project + "timesheet/", views.timesheet, name="timesheet"),
    path(_project + "timesheet/download/", views.download_timesheet, name="download-timesheet"),
]
api = [
    path(_project + "releases/", routes.Releases.as_view(), name="releases"),
    path(_release, routes.ReleaseDetail.as_view(), name="release"),
    path(_release + "download/", routes.Download.as_view(), name="download-release"),
    path(_project + "pseudonyms/", routes.Pseudonyms.as_view(), name="pseudonyms"),
    path(_project + "timesheet/", routes.Timesheet.as_view(), name="timesheet"),
    path(_project + "timesheet/download/", routes.TimesheetTable.as_view(), name="download-timesheet"),
]
