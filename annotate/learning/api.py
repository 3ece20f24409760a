"""Retraining, versions and the audit in the API."""

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import signed_in
from annotate.api import parameters, validated
from annotate.learning import access, audit, findings, history, serializers, versions
from annotate.learning.access import finding_for, findings_for
from annotate.learning.corrections import corrections_of
from annotate.learning.models import Finding, Retraining
from annotate.learning.runs import count_gold, request_retraining, runs_of
from annotate.projects.access import project_for
from annotate.projects.models import Role
from annotate.suggestions.live import live_model
from annotate.suggestions.models import Promotion, Version


class Learning(APIView):
    @extend_schema(responses=serializers.LearningSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """The project's live model, and how much gold there is to learn from."""
        project = project_for(request, project_id, Role.MANAGER)
        gold, live = count_gold(project), live_model(project)
        back = history.way_back(project, live).step
        state = {"live": live, "roll_back_to": back and back.name, "gold": gold.total, "new_gold": gold.new}
        return Response(serializers.LearningSerializer(state).data)


class History(ListAPIView[Promotion]):
    """Each model that has been live in a project, with how it came to be, newest first."""

    queryset = Promotion.objects.none()
    serializer_class = serializers.PromotionSerializer

    def get_queryset(self) -> QuerySet[Promotion]:
        return history.history_of(project_for(self.request, self.kwargs["project_id"], Role.MANAGER))


class Corrections(APIView):
    @extend_schema(responses=serializers.CorrectionsSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """Corrections per suggested pair over time, and where the live model changed."""
        project = project_for(request, project_id, Role.MANAGER)
        return Response(serializers.CorrectionsSerializer(corrections_of(project)).data)


class Retrainings(ListAPIView[Retraining]):
    """A project's retraining runs, newest first."""

    queryset = Retraining.objects.none()
    serializer_class = serializers.RetrainingSerializer

    def get_queryset(self) -> QuerySet[Retraining]:
        return runs_of(project_for(self.request, self.kwargs["project_id"], Role.MANAGER))

    @extend_schema(request=None, responses={202: serializers.RetrainingSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Retrain now. The answer is 409 while a run is under way. To call a run off, cancel its job."""
        project = project_for(request, project_id, Role.MANAGER)
        retraining = request_retraining(project=project, user=signed_in(request))
        return Response(serializers.RetrainingSerializer(retraining).data, status=202)


class RetrainingDetail(APIView):
    @extend_schema(responses=serializers.RetrainingDetailSerializer)
    def get(self, request: Request, retraining_id: int) -> Response:
        """A run's progress, losses, snapshot of the gold, and the version that it made."""
        return Response(serializers.RetrainingDetailSerializer(access.retraining_for(request, retraining_id)).data)


class Versions(ListAPIView[Version]):
    """A project's model versions, newest first."""

    queryset = Version.objects.none()
    serializer_class = serializers.ListedVersionSerializer

    def get_queryset(self) -> QuerySet[Version]:
        project = project_for(self.request, self.kwargs["project_id"], Role.MANAGER)
        return history.with_standing(project.versions.select_related("retraining").defer("retraining__snapshot"))


class Promote(APIView):
    @extend_schema(request=None, responses=serializers.VersionSerializer)
    def post(self, request: Request, version_id: int) -> Response:
        """Put a version live, whatever the gate said. It is refused if its file is missing or has changed."""
        version = access.version_for(request, version_id)
        versions.promote(version=version, user=signed_in(request))
        return Response(serializers.VersionSerializer(version).data)


class RollBack(APIView):
    @extend_schema(request=serializers.RollBackSerializer, responses=serializers.LiveModelSerializer)
    def post(self, request: Request, version_id: int) -> Response:
        """Return from the live version to the model that was live before it, which is the answer."""
        version, body = access.version_for(request, version_id), validated(serializers.RollBackSerializer, request)
        live = versions.roll_back(version=version, user=signed_in(request), **body)
        return Response(serializers.LiveModelSerializer(live).data)


class StepBack(APIView):
    @extend_schema(request=serializers.StepBackSerializer, responses=serializers.LiveModelSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """Return from whichever model is live, a shipped one too, to the one that was live before it."""
        project = project_for(request, project_id, Role.MANAGER)
        body = validated(serializers.StepBackSerializer, request)
        live = versions.step_back(project=project, user=signed_in(request), **body)
        return Response(serializers.LiveModelSerializer(live).data)


class Download(APIView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, version_id: int) -> FileResponse:
        """A zip file of the version's folder, which `align --model` takes."""
        return access.download_for(request, version_id)


class Audit(APIView):
    @extend_schema(responses=serializers.AuditSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """How the latest audit is getting on."""
        project = project_for(request, project_id, Role.ADJUDICATOR)
        return Response(serializers.AuditSerializer({"job": audit.latest_audit(project)}).data)

    @extend_schema(request=None, responses={202: serializers.AuditSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Check all gold against the live model and against itself."""
        job = audit.request_audit(project=project_for(request, project_id, Role.ADJUDICATOR), user=signed_in(request))
        return Response(serializers.AuditSerializer({"job": job}).data, status=202)


@extend_schema_view(get=extend_schema(parameters=[serializers.FindingFilterSerializer]))
class Findings(ListAPIView[Finding]):
    """Gold links that deserve a second look, strongest doubt first."""

    queryset = Finding.objects.none()
    serializer_class = serializers.FindingSerializer

    def get_queryset(self) -> QuerySet[Finding]:
        project = project_for(self.request, self.kwargs["project_id"], Role.ADJUDICATOR)
        wanted = parameters(serializers.FindingFilterSerializer, self.request.query_params)
        return findings_for(self.request, project, **wanted)


class Dismiss(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, finding_id: int) -> Response:
        """Say that the gold is right. Later audits do not bring the finding back, and a repeat changes nothing."""
        findings.dismiss(finding=finding_for(request, finding_id), user=signed_in(request))
        return Response(status=204)

    @extend_schema(request=None, responses={204: None})
    def delete(self, request: Request, finding_id: int) -> Response:
        """Take a dismissal back."""
        findings.reopen(finding=finding_for(request, finding_id))
        return Response(status=204)
