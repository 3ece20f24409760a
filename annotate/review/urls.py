from django.urls import URLPattern, path

from annotate.review import api as annotating
from annotate.review import oversight_api as overseeing

pages: list[URLPattern] = []
api = [
    path("projects/<int:project_id>/next/", annotating.Next.as_view(), name="next"),
    path("projects/<int:project_id>/annotations/", annotating.History.as_view(), name="history"),
    path("projects/<int:project_id>/disputes/", overseeing.Disputes.as_view(), name="disputes"),
    path("annotations/<int:annotation_id>/", annotating.Task.as_view(), name="annotation"),
    path("annotations/<int:annotation_id>/revisions/", annotating.Revisions.as_view(), name="revisions"),
    path("annotations/<int:annotation_id>/skip/", annotating.Skip.as_view(), name="skip"),
    path("annotations/<int:annotation_id>/flag/", annotating.Flag.as_view(), name="flag"),
    path("annotations/<int:annotation_id>/comments/", annotating.Comments.as_view(), name="comments"),
    path("annotations/<int:annotation_id>/suggest/", annotating.Resuggest.as_view(), name="resuggest"),
    path("annotations/<int:annotation_id>/send-back/", overseeing.SendBack.as_view(), name="send-back"),
    path("pairs/<int:pair_id>/", overseeing.Inspection.as_view(), name="pair"),
    path("pairs/<int:pair_id>/gold/", overseeing.Adjudicate.as_view(), name="gold"),
    path("pairs/<int:pair_id>/excluded/", overseeing.Exclude.as_view(), name="excluded"),
    path("pairs/<int:pair_id>/text/", overseeing.FixText.as_view(), name="fix-text"),
]
