from django.urls import path

from annotate.quality import api as routes
from annotate.quality import round_api, round_views, views

pages = [
    path("projects/<int:project_id>/dashboard/", views.show_dashboard, name="dashboard"),
    path("projects/<int:project_id>/pairs/", views.browse_pairs, name="pairs"),
    path("projects/<int:project_id>/agreement/", views.show_agreement, name="agreement"),
    path("projects/<int:project_id>/rounds/", round_views.rounds_page, name="rounds"),
    path("projects/<int:project_id>/assignments/<int:assignment_id>/quotas/", round_views.change_quotas, name="quotas"),
    path("projects/<int:project_id>/actions/", round_views.act, name="actions"),
    path("projects/<int:project_id>/actions/<int:action_id>/undo/", round_views.undo, name="undo"),
]
api = [
    path("projects/<int:project_id>/dashboard/", routes.Dashboard.as_view(), name="dashboard"),
    path("projects/<int:project_id>/pairs/", routes.Pairs.as_view(), name="pairs"),
    path("projects/<int:project_id>/agreement/", routes.Agreement.as_view(), name="agreement"),
    path("projects/<int:project_id>/rounds/", round_api.Rounds.as_view(), name="rounds"),
    path(
        "projects/<int:project_id>/assignments/<int:assignment_id>/quotas/", round_api.Quotas.as_view(), name="quotas"
    ),
    path("projects/<int:project_id>/actions/", round_api.Actions.as_view(), name="actions"),
    path("projects/<int:project_id>/actions/forecast/", round_api.Forecast.as_view(), name="forecast"),
    path("projects/<int:project_id>/actions/<int:action_id>/undo/", round_api.Undo.as_view(), name="undo"),
]
