import os
import sys
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

import ligature


class Command(BaseCommand):
    help = "Run the tests of a checkout. Arguments go to pytest."

    def run_from_argv(self, argv: list[str]) -> None:
        self.handle(*argv[2:])

    def handle(self, *args: str, **options: Any) -> None:
        checkout = Path(ligature.__file__).parent.parent
        if not (checkout / "tests" / "conftest.py").exists():
            sys.exit("The tests are not installed with the package. Run ./run test in a checkout.")
        del os.environ["DJANGO_SETTINGS_MODULE"]  # It would override the tests' own settings.
        if data := os.environ.get("LIGATURE_TEST_DATA"):
            os.environ["LIGATURE_TEST_DATA"] = str(Path(data).resolve())
        arguments = [
            str(Path(each).absolute()) if Path(each.split("::")[0]).exists() and _names_a_path(each) else each
            for each in args
        ]
        os.chdir(checkout)
        os.execv(sys.executable, [sys.executable, "-m", "pytest", *arguments])


def _names_a_path(argument: str) -> bool:
    """`-k aligner` names no path, though there is such a folder."""
    return "/" in argument or ".py" in argument or argument == "."
