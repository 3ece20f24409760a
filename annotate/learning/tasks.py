"""What the schedule calls. Its time and arguments are edited in the admin, under Periodic tasks."""

from celery import shared_task

from annotate.learning.runs import MIN_NEW_GOLD, retrain_due_projects


@shared_task
def retrain_on_schedule(min_new_gold: int = MIN_NEW_GOLD, project: str = "") -> None:
    retrain_due_projects(min_new_gold=int(min_new_gold), name=project)
