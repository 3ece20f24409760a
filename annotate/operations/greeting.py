"""What a starting server tells the person at the terminal."""

import sys
from pathlib import Path

from django.conf import settings

from annotate.graph.status import summary
from annotate.operations.first_start import ADMINISTRATOR


def greeting(address: str, password: str | None) -> str:
    program = "./run" if Path(sys.argv[0]).name == "manage.py" else "ligature"
    reset = f"{program} changepassword {ADMINISTRATOR}"
    if password:
        sign_in = [f"  Username: {ADMINISTRATOR}", f"  Password: {password}", "", "The password is shown only once."]
    else:
        sign_in = [f"Sign in with your account. The first administrator is {ADMINISTRATOR}."]
    sign_in[-1] += f" To set a new password: {reset}"
    home = f"Data is kept in {settings.LIGATURE_HOME}."
    return "\n".join(["", summary(), "", f"Ligature is at {address}/", "", *sign_in, home])
