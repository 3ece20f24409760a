"""The entry point of `ligature`, `manage.py` and `./run`."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "ligature.settings"
    execute_from_command_line(["ligature", *(sys.argv[1:] or ["start"])])
