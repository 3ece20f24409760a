from django.urls import URLPattern, path

from annotate.operations.views import health

pages = [path("health/", health, name="health")]
api: list[URLPattern] = []
