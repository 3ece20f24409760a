"""A project's settings and members in the API."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import signed_in
from annotate.api import parameters, validated
from annotate.projects import people
from annotate.projects.access import membership_for, project_for
from annotate.projects.models import Role
from annotate.projects.serializers import MemberSerializer
from annotate.workspace.projects import change_project, remove_member, request_deletion
from annotate.workspace.serializers import DeletionSerializer, ProjectDetailSerializer, SettingsSerializer


class Detail(APIView):
    @extend_schema(responses=ProjectDetailSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """A project's settings and progress."""
        return Response(ProjectDetailSerializer(project_for(request, project_id)).data)

    @extend_schema(request=SettingsSerializer, responses=SettingsSerializer)
    def patch(self, request: Request, project_id: int) -> Response:
        """Change a project's settings."""
        project = project_for(request, project_id, Role.MANAGER)
        change_project(
            project=project, user=signed_in(request), **validated(SettingsSerializer, request, changing=project)
        )
        return Response(SettingsSerializer(project).data)

    @extend_schema(parameters=[DeletionSerializer], responses={204: None})
    def delete(self, request: Request, project_id: int) -> Response:
        """Delete a project with all that it holds, for good."""
        project = project_for(request, project_id, Role.MANAGER)
        request_deletion(project=project, **parameters(DeletionSerializer, request.GET))
        return Response(status=204)


class Member(APIView):
    @extend_schema(request=MemberSerializer, responses=MemberSerializer)
    def patch(self, request: Request, project_id: int, user_id: int) -> Response:
        """Change someone's role or practice round."""
        membership = membership_for(request, project_id, user_id)
        people.change_member(membership=membership, **validated(MemberSerializer, request, changing=membership))
        return Response(MemberSerializer(membership).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, user_id: int) -> Response:
        """Remove someone. Their work is kept."""
        remove_member(membership=membership_for(request, project_id, user_id))
        return Response(status=204)
