from django.urls import URLPattern, path

from annotate.review import api as routes

pages: list[URLPattern] = []
api = [
    path("projects/<int:project_id>/next/", routes.Next.as_view(), name="next"),
    path("projects/<int:project_id>/annotations/", routes.History.as_view(), name="history"),
    path("projects/<int:project_id>/disputes/", routes.Disputes.as_view(), name="disputes"),
    path("projects/<int:project_id>/align/", routes.Align.as_view(), name="align"),
    path("annotations/<int:annotation_id>/", routes.Task.as_view(), name="annotation"),
    path("annotations/<int:annotation_id>/revisions/", routes.Revisions.as_view(), name="revisions"),
    path("annotations/<int:annotation_id>/skip/", routes.Skip.as_view(), name="skip"),
    path("annotations/<int:annotation_id>/flag/", routes.Flag.as_view(), name="flag"),
    path("annotations/<int:annotation_id>/comments/", routes.Comments.as_view(), name="comments"),
    path("annotations/<int:annotation_id>/suggest/", routes.Resuggest.as_view(), name="resuggest"),
    path("annotations/<int:annotation_id>/send-back/", routes.SendBack.as_view(), name="send-back"),
    path("pairs/<int:pair_id>/", routes.Inspection.as_view(), name="pair"),
    path("pairs/<int:pair_id>/gold/", routes.Adjudicate.as_view(), name="gold"),
    path("pairs/<int:pair_id>/excluded/", routes.Exclude.as_view(), name="excluded"),
    path("pairs/<int:pair_id>/text/", routes.FixText.as_view(), name="fix-text"),
]
