"""The Celery application: `celery -A ligature.celery worker -Q QUEUE`."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ligature.settings")
app = Celery("ligature")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
