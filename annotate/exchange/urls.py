from django.urls import path

from annotate.exchange import api as routes
from annotate.exchange import views

_project = "projects/<int:project_id>/"
_upload = _project + "uploads/<int:upload_id>/"
_batch = _project + "batches/<int:number>/"

pages = [
    path(_project + "uploads/", views.upload, name="upload"),
    path(_upload, views.preview, name="preview"),
    path(_upload + "discard/", views.discard, name="discard-upload"),
    path(_project + "batches/", views.batches, name="batches"),
    path(_batch + "rename/", views.rename, name="rename-batch"),
    path(_batch + "remove/", views.remove, name="remove-batch"),
    path(_project + "export/", views.export, name="export"),
    path(_project + "export/download/", views.download, name="download-export"),
]
api = [
    path(_project + "import/", routes.Import.as_view(), name="import"),
    path(_project + "uploads/", routes.Uploads.as_view(), name="uploads"),
    path(_upload, routes.UploadDetail.as_view(), name="upload"),
    path(_upload + "import/", routes.ImportUpload.as_view(), name="import-upload"),
    path(_project + "batches/", routes.Batches.as_view(), name="batches"),
    path(_batch, routes.BatchDetail.as_view(), name="batch"),
    path(_batch + "removal/", routes.BatchRemoval.as_view(), name="batch-removal"),
    path(_project + "export/", routes.Export.as_view(), name="export"),
    path(_project + "export/summary/", routes.ExportSummary.as_view(), name="export-summary"),
]
