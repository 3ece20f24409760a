"""Projects and their people in the API."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import signed_in
from annotate.api import validated
from annotate.projects import people, projects, resets
from annotate.projects.access import may_create_projects, membership_for, project_for, projects_of
from annotate.projects.models import Invitation, Membership, Project, ResetLink, Role
from annotate.projects.people import shareable
from annotate.projects.serializers import (
    InvitationSerializer,
    MemberSerializer,
    ProjectSerializer,
    ResetLinkSerializer,
    SecretLinkSerializer,
)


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
        project = projects.create_project(manager=signed_in(request), **validated(ProjectSerializer, request))
        return Response(ProjectSerializer(project).data, status=201)


class Members(ListAPIView[Membership]):
    """A project's people."""

    queryset = Membership.objects.none()
    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        project = project_for(self.request, self.kwargs["project_id"], Role.MANAGER)
        return project.memberships.select_related("user").order_by("pk")


class MakeResetLink(APIView):
    @extend_schema(request=None, responses=SecretLinkSerializer)
    def post(self, request: Request, project_id: int, user_id: int) -> Response:
        """A link at which this person sets a new password."""
        membership = membership_for(request, project_id, user_id)
        path = resets.make_reset_link(membership=membership, by=signed_in(request))
        return Response({"url": shareable(request, path)})


class ResetLinks(ListAPIView[ResetLink]):
    """A project's password reset links that still work."""

    queryset = ResetLink.objects.none()
    serializer_class = ResetLinkSerializer

    def get_queryset(self) -> QuerySet[ResetLink]:
        links = resets.reset_links_of(project_for(self.request, self.kwargs["project_id"], Role.MANAGER))
        return links.filter(pk__in=[link.pk for link in resets.working(links)]).order_by("pk")


class WithdrawResetLink(APIView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, project_id: int, reset_link_id: int) -> Response:
        """Withdraw a password reset link."""
        links = resets.reset_links_of(project_for(request, project_id, Role.MANAGER))
        get_object_or_404(links, pk=reset_link_id).delete()
        return Response(status=204)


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
