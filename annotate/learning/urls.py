from django.urls import path

from annotate.learning import api as routes
from annotate.learning import quick_routes, views

pages = [
    path("projects/<int:project_id>/models/", views.models, name="models"),
    path("projects/<int:project_id>/retrain/", views.retrain, name="retrain"),
    path("projects/<int:project_id>/quick-learning/", quick_routes.switch, name="quick-learning"),
    path("versions/<int:version_id>/promote/", views.promote, name="promote"),
    path("versions/<int:version_id>/roll-back/", views.roll_back, name="roll-back"),
    path("projects/<int:project_id>/roll-back/", views.step_back, name="step-back"),
    path("projects/<int:project_id>/models/history/", views.model_history, name="model-history"),
    path("versions/<int:version_id>/download/", views.download, name="download-version"),
    path("projects/<int:project_id>/audit/", views.audit_list, name="audit"),
    path("projects/<int:project_id>/audit/start/", views.start_audit, name="start-audit"),
    path("findings/<int:finding_id>/dismiss/", views.dismiss, name="dismiss-finding"),
    path("findings/<int:finding_id>/reopen/", views.reopen, name="reopen-finding"),
]
api = [
    path("projects/<int:project_id>/model/", routes.Learning.as_view(), name="live-model"),
    path("projects/<int:project_id>/model/history/", routes.History.as_view(), name="model-history"),
    path("projects/<int:project_id>/model/roll-back/", routes.StepBack.as_view(), name="step-back"),
    path("projects/<int:project_id>/corrections/", routes.Corrections.as_view(), name="corrections"),
    path("projects/<int:project_id>/quick-learning/", quick_routes.Quick.as_view(), name="quick-learning"),
    path("projects/<int:project_id>/retrainings/", routes.Retrainings.as_view(), name="retrainings"),
    path("retrainings/<int:retraining_id>/", routes.RetrainingDetail.as_view(), name="retraining"),
    path("projects/<int:project_id>/versions/", routes.Versions.as_view(), name="versions"),
    path("versions/<int:version_id>/promote/", routes.Promote.as_view(), name="promote"),
    path("versions/<int:version_id>/roll-back/", routes.RollBack.as_view(), name="roll-back"),
    path("versions/<int:version_id>/download/", routes.Download.as_view(), name="download-version"),
    path("projects/<int:project_id>/audit/", routes.Audit.as_view(), name="audit"),
    path("projects/<int:project_id>/findings/", routes.Findings.as_view(), name="findings"),
    path("findings/<int:finding_id>/dismiss/", routes.Dismiss.as_view(), name="dismiss-finding"),
]
