"""The admin's way to the import page."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.accounts.access import signed_in
from annotate.graph.models import KnowledgeImport
from annotate.projects.admin import ManagersAdmin


@admin.register(KnowledgeImport)
class KnowledgeImportAdmin(ManagersAdmin[KnowledgeImport]):
    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return redirect("knowledge-imports")

    def get_queryset(self, request: HttpRequest) -> QuerySet[KnowledgeImport]:
        return KnowledgeImport.objects.none()

    def has_view_permission(self, request: HttpRequest, obj: KnowledgeImport | None = None) -> bool:
        return signed_in(request).is_superuser
