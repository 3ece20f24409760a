"""A project's guidelines in the API."""

from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotate.accounts.access import signed_in
from annotate.api import parameters, validated
from annotate.guidelines import editions
from annotate.guidelines import serializers as shapes
from annotate.guidelines.models import Edition
from annotate.guidelines.reading import reading
from annotate.projects.access import project_for
from annotate.projects.models import Role


class Guidelines(APIView):
    @extend_schema(parameters=[shapes.GuidelinesFilter], responses=shapes.GuidelinesSerializer)
    def get(self, request: Request, project_id: int) -> Response:
        """A version of the guidelines, with what has changed."""
        project = project_for(request, project_id)
        shown = reading(project, signed_in(request), **parameters(shapes.GuidelinesFilter, request.GET))
        return Response(shapes.GuidelinesSerializer(shown).data)

    @extend_schema(request=shapes.NewEditionSerializer, responses=shapes.GuidelinesSerializer)
    def put(self, request: Request, project_id: int) -> Response:
        """Publish a version. If neither the text nor an example's gold differs, the present one stands."""
        project, user = project_for(request, project_id, Role.MANAGER), signed_in(request)
        editions.publish(project=project, user=user, **validated(shapes.NewEditionSerializer, request))
        return Response(shapes.GuidelinesSerializer(reading(project, user)).data)


class Preview(APIView):
    @extend_schema(request=shapes.GuidelinesDraftSerializer, responses=shapes.GuidelinesPreviewSerializer)
    def post(self, request: Request, project_id: int) -> Response:
        """A text as it would be shown, or why it would be refused. No version is made."""
        project = project_for(request, project_id, Role.MANAGER)
        draft = editions.preview(
            project=project, user=signed_in(request), **validated(shapes.GuidelinesDraftSerializer, request)
        )
        return Response({"html": editions.html_of(draft)})


class Versions(GenericAPIView[Edition]):
    queryset = Edition.objects.none()

    @extend_schema(responses=shapes.EditionSerializer(many=True))
    def get(self, request: Request, project_id: int) -> Response:
        """The versions of the guidelines, newest first."""
        page = self.paginate_queryset(editions.editions_of(project_for(request, project_id)))
        return self.get_paginated_response(shapes.EditionSerializer(page, many=True).data)


class Read(APIView):
    @extend_schema(request=shapes.GuidelinesReadSerializer, responses={204: None})
    def post(self, request: Request, project_id: int) -> Response:
        """Say that you have seen what changed."""
        project = project_for(request, project_id)
        editions.mark_read(
            project=project, user=signed_in(request), **validated(shapes.GuidelinesReadSerializer, request)
        )
        return Response(status=204)
