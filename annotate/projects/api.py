"""Projects and their people in the API."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.services import shareable
from annotate.api import validated
from annotate.projects import people, services
from annotate.projects.access import may_create_projects, membership_for, project_for, projects_of, signed_in
from annotate.projects.models import Invitation, Membership, Project, Role


class ProjectSerializer(serializers.ModelSerializer[Project]):
    role = serializers.CharField(read_only=True, help_text="Yours.")

    class Meta:
        model = Project
        fields = ["id", *services.SETTINGS, "size", "role"]


class ProjectDetailSerializer(ProjectSerializer):
    states = serializers.SerializerMethodField(help_text="How many pairs are open, disputed, gold and excluded.")

    class Meta(ProjectSerializer.Meta):
        fields = [*ProjectSerializer.Meta.fields, "states"]

    def get_states(self, project: Project) -> dict[str, int]:
        return services.count_states(project)


class MemberSerializer(serializers.ModelSerializer[Membership]):
    username = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Membership
        fields = ["user", "username", "role", "practice_pairs"]
        read_only_fields = ["user"]


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    class Meta:
        model = Invitation
        fields = ["id", "role", "practice_pairs", "expires"]
        read_only_fields = ["expires"]
        extra_kwargs = {"role": {"required": True}}


class SecretLinkSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(help_text="It is shown only once.")


class Projects(ListAPIView[Project]):
    """Your projects."""

    queryset = Project.objects.none()
    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return projects_of(signed_in(self.request))

    @extend_schema(responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project, with you as its manager."""
        if not may_create_projects(signed_in(request)):
            raise PermissionDenied("Ask an administrator for the permission to add projects.")
        project = services.create_project(manager=signed_in(request), **validated(ProjectSerializer, request))
        return Response(ProjectSerializer(project).data, status=201)


class Detail(APIView):
    @extend_schema(responses=ProjectDetailSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """A project's settings and progress."""
        return Response(ProjectDetailSerializer(project_for(request, project_id)).data)

    @extend_schema(request=ProjectSerializer, responses=ProjectSerializer)
    def patch(self, request: Request, project_id: int) -> Response:
        """Change a project's settings."""
        project = project_for(request, project_id, Role.MANAGER)
        services.change_project(project=project, **validated(ProjectSerializer, request, changing=project))
        return Response(ProjectSerializer(project).data)


class Members(ListAPIView[Membership]):
    """A project's people."""

    queryset = Membership.objects.none()
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        project = project_for(self.request, self.kwargs["project_id"], Role.MANAGER)
        return project.memberships.select_related("user").order_by("pk")


class Member(APIView):
    @extend_schema(request=MemberSerializer, responses=MemberSerializer)
    def patch(self, request: Request, project_id: int, user_id: int) -> Response:
        """Change someone's role or practice round."""
        membership = membership_for(request, project_id, user_id)
        present: dict[str, Any] = {"role": membership.role, "practice_pairs": membership.practice_pairs}
        people.change_member(
            membership=membership, **present | validated(MemberSerializer, request, changing=membership)
        )
        return Response(MemberSerializer(membership).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, user_id: int) -> Response:
        """Remove someone. Their work is kept."""
        people.remove_member(membership=membership_for(request, project_id, user_id))
        return Response(status=204)


class ResetLink(APIView):
    @extend_schema(request=None, responses=SecretLinkSerializer)
    def post(self, request: Request, project_id: int, user_id: int) -> Response:
        """A link at which this person sets a new password."""
        membership = membership_for(request, project_id, user_id)
        path = people.password_reset_path(membership=membership, by=signed_in(request))
        return Response({"url": shareable(request, path)})


class Invitations(ListAPIView[Invitation]):
    """A project's open invitations."""

    queryset = Invitation.objects.none()
    serializer_class = InvitationSerializer

    def get_queryset(self) -> QuerySet[Invitation]:
        project = project_for(self.request, self.kwargs["project_id"], Role.MANAGER)
        return people.open_invitations().filter(project=project)

    @extend_schema(responses={201: SecretLinkSerializer})
    def post(self, request: Request, project_id: int) -> Response:
        """Make a link that admits one person within a week."""
        project = project_for(request, project_id, Role.MANAGER)
        body = validated(InvitationSerializer, request)
        _, path = people.invite(project=project, invited_by=signed_in(request), **body)
        return Response({"url": shareable(request, path)}, status=201)


class WithdrawInvitation(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, invitation_id: int) -> Response:
        """Withdraw an invitation."""
        get_object_or_404(project_for(request, project_id, Role.MANAGER).invitations, pk=invitation_id).delete()
        return Response(status=204)
