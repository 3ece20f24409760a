"""Whether this installation can do its work."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotate.jobs.models import Queue, Worker


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """503 without the database. People can annotate without workers, so a missing one is only reported."""
    try:
        workers = {queue: Worker.alive(queue) for queue in Queue.values}
    except (DatabaseError, InterfaceError):
        return JsonResponse({"status": "down", "database": False}, status=503)
    return JsonResponse({"status": "ok" if all(workers.values()) else "degraded", "database": True, "workers": workers})
