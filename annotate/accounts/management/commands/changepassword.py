import getpass
from typing import Any

from django.contrib.auth.management.commands import changepassword
from django.contrib.auth.models import User

from annotate.accounts.tokens import revoke_tokens
from annotate.commands import LigatureCommand


class Command(LigatureCommand, changepassword.Command):
    help = "Set someone's password, and revoke their API tokens."

    def handle(self, *args: Any, **options: Any) -> str:
        done = super().handle(*args, **options)
        revoked = revoke_tokens(user=User.objects.get(username=options["username"] or getpass.getuser()))
        return f"{done}. API tokens revoked: {revoked}."
