"""What the admin's lists of projects and their work share."""

from typing import TypeVar

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from annotate.accounts.access import signed_in
from annotate.projects.access import projects_of
from annotate.projects.models import Role

M = TypeVar("M", bound=Model)


class ManagersAdmin(admin.ModelAdmin[M]):
    """Rows are changed by services only."""

    project_field = "project"

    class Media:
        css = {"all": ["learning/admin.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[M]:
        managed = projects_of(signed_in(request)).filter(role=Role.MANAGER)  # type: ignore[misc]
        return super().get_queryset(request).filter(**{f"{self.project_field}__in": managed.values("pk")})

    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return request.user.is_staff

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False
