from django.urls import URLPattern, path

from annotate.operations.health import health

pages = [path("health/", health, name="health")]
api: list[URLPattern] = []
