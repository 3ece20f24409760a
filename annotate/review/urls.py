from django.urls import path

from annotate.review import api as routes
from annotate.review import pairs_api, views

pages = [path("projects/<int:project_id>/stuck/", views.stuck_page, name="stuck")]
api = [
    path("projects/<int:project_id>/next/", routes.Next.as_view(), name="next"),
    path("projects/<int:project_id>/annotations/", routes.History.as_view(), name="history"),
    path("projects/<int:project_id>/disputes/", pairs_api.Disputes.as_view(), name="disputes"),
    path("projects/<int:project_id>/stuck/", pairs_api.StuckPairs.as_view(), name="stuck"),
    path("projects/<int:project_id>/align/", routes.Align.as_view(), name="align"),
    path("annotations/<int:annotation_id>/", routes.Task.as_view(), name="annotation"),
    path("annotations/<int:annotation_id>/revisions/", routes.Revisions.as_view(), name="revisions"),
    path("annotations/<int:annotation_id>/show/", routes.Show.as_view(), name="show"),
    path("annotations/<int:annotation_id>/skip/", routes.Skip.as_view(), name="skip"),
    path("annotations/<int:annotation_id>/take-up/", routes.TakeUp.as_view(), name="take-up"),
    path("annotations/<int:annotation_id>/thread/", routes.Discussion.as_view(), name="thread"),
    path("annotations/<int:annotation_id>/thread/read/", routes.ReadThread.as_view(), name="read-thread"),
    path("annotations/<int:annotation_id>/flag/", routes.Flag.as_view(), name="flag"),
    path("annotations/<int:annotation_id>/comments/", routes.Comments.as_view(), name="comments"),
    path("annotations/<int:annotation_id>/suggest/", routes.Resuggest.as_view(), name="resuggest"),
    path("annotations/<int:annotation_id>/send-back/", pairs_api.SendBack.as_view(), name="send-back"),
    path("pairs/<int:pair_id>/", pairs_api.Inspection.as_view(), name="pair"),
    path("pairs/<int:pair_id>/gold/", pairs_api.Adjudicate.as_view(), name="gold"),
    path("pairs/<int:pair_id>/gold/restore/", pairs_api.RestoreGold.as_view(), name="restore-gold"),
    path("pairs/<int:pair_id>/gold/keep/", pairs_api.KeepGold.as_view(), name="keep-gold"),
    path("pairs/<int:pair_id>/gold/drop/", pairs_api.DropGold.as_view(), name="drop-gold"),
    path("pairs/<int:pair_id>/draft/", pairs_api.Draft.as_view(), name="gold-draft"),
    path("pairs/<int:pair_id>/planned/", pairs_api.Planned.as_view(), name="planned"),
    path("pairs/<int:pair_id>/excluded/", pairs_api.Exclude.as_view(), name="excluded"),
    path("pairs/<int:pair_id>/text/", pairs_api.FixText.as_view(), name="fix-text"),
]
