"""People in the admin. Setting someone's password there is a reset."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.forms import AdminPasswordChangeForm
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest

from annotate.accounts.access import signed_in
from annotate.accounts.tokens import revoke_tokens


class PasswordForm(AdminPasswordChangeForm):  # type: ignore[type-arg]
    @transaction.atomic
    def save(self, commit: bool = True) -> Any:
        revoke_tokens(user=self.user)
        return super().save(commit)


admin.site.unregister(User)


@admin.register(User)
class PersonAdmin(UserAdmin[User]):
    change_password_form = PasswordForm

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """The page that asks for confirmation lists the person's projects."""
        return signed_in(request).is_superuser
