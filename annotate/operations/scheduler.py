"""What Celery's beat does at each tick.

django-celery-beat's own scheduler counts a task as run before it sends the message, and only logs a failure to send. It
also leaves out a task whose hour is more than two away, so one that was missed waits for the next night.
"""

import logging
from typing import Any

from celery import beat
from django.db import InterfaceError, OperationalError, close_old_connections, connection

from annotate.learning.schedules import run_due

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 5.0


class Scheduler(beat.Scheduler):
    def tick(self, *args: Any, **kwargs: Any) -> float:
        try:
            close_old_connections()
            run_due()
        except (OperationalError, InterfaceError) as error:
            logger.warning("The database cannot be reached: %s", error)
            connection.close()
        return SECONDS_BETWEEN_LOOKS
