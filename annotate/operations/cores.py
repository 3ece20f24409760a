"""How a machine's cores are shared between the web server and the workers."""

import os

from annotate.jobs.models import Queue

#: Added to a worker's niceness, so that pages come first and training last.
NICENESS = {Queue.IMPORTS: 2, Queue.SUGGESTIONS: 10, Queue.TRAINING: 15}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def web_processes() -> int:
    return min(max(2, cores()), 4)


def model_threads() -> int:
    """Suggestions and training can run at once, and torch slows many times over with more threads than cores."""
    return min(max(1, cores() // 2), 8)
