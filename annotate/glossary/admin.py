"""The admin's way to the import page."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.graph.models import KnowledgeImport


@admin.register(KnowledgeImport)
class KnowledgeImportAdmin(admin.ModelAdmin[KnowledgeImport]):
    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        return redirect("knowledge-imports")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: KnowledgeImport | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: KnowledgeImport | None = None) -> bool:
        return False
