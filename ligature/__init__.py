"""Wiring: settings, URLs, the Celery app, WSGI and the command line."""
