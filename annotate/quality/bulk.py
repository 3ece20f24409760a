"""Acting on many pairs at once: saying what will happen, doing it now or as a job, and undoing it."""

from collections.abc import Callable
from dataclasses import asdict

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.text import Truncator

from annotate.bulk import Turns
from annotate.errors import Conflict, Refused
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import Queue
from annotate.jobs.runs import GiveWay, Run
from annotate.projects.models import Pair, Project
from annotate.quality.assigning import MOST_PAIRS, Assign, Pilot
from annotate.quality.deeds import Deed, Exclude, Majority, Opinion, counted
from annotate.quality.models import Action, Step

DEEDS: dict[str, type[Deed]] = {
    "assign": Assign,
    "opinion": Opinion,
    "exclude": Exclude,
    "majority": Majority,
    "pilot": Pilot,
}
_WAITING_IN_A_ROW = 2000


def start(
    *, project: Project, user: User, deed: Deed, pairs: QuerySet[Pair], scope: str, expected: int | None = None
) -> Action:
    """Do `deed` to those of `pairs` that it applies to. `expected` is the number in the forecast that the user saw."""
    _refuse_if_busy(project)
    ids = list(deed.among(project, pairs).order_by("pk").values_list("pk", flat=True)[: MOST_PAIRS + 1])
    if len(ids) > MOST_PAIRS:
        raise Refused(f"One action takes at most {MOST_PAIRS:,} pairs. Narrow the filters.")
    count = deed.foreseen(project, pairs, ids)
    if not count:
        raise Refused("That would change no pair.")
    if expected is not None and count > expected:
        raise Conflict(f"This would now change {counted(count)}, not {expected:,}. Look at it again.")
    kind = next(name for name, each in DEEDS.items() if isinstance(deed, each))
    with transaction.atomic():
        terms = asdict(deed)  # type: ignore[call-overload]
        action = project.actions.create(user=user, kind=kind, terms=terms, scope=Truncator(scope).chars(300))
        size = max(deed.step, _WAITING_IN_A_ROW)
        Step.objects.bulk_create(Step(action=action, pairs=ids[at : at + size]) for at in range(0, len(ids), size))
        if len(ids) > deed.at_once:
            _enqueue(action, run_action, user, f"{deed.title}: {action.scope}", len(ids))
        else:
            while _advance(action) is not None:
                pass
    action.refresh_from_db()
    return action


def undo(*, action: Action, user: User) -> None:
    """What has been annotated or decided since stands. Undoing an action that was cancelled undoes its part."""
    with transaction.atomic():
        action.refresh_from_db(from_queryset=Action.objects.select_for_update())
        if action.undone:
            raise Conflict("That has been undone already.")
        _refuse_if_busy(action.project)
        action.steps.filter(before__isnull=True).delete()
        if action.changed > (deed := deed_of(action)).at_once:
            title = f"Undo “{deed.title}”: {action.scope}"
            _enqueue(action, run_undo, user, title, action.changed - action.reverted)
        else:
            while _retreat(action) is not None:
                pass
    action.refresh_from_db()


def deed_of(action: Action) -> Deed:
    return DEEDS[action.kind](**action.terms)


def summary(action: Action) -> str:
    """What has come of it so far."""
    deed = deed_of(action)
    told = deed.done.format(counted(action.changed)) + "."
    if action.undone and (kept := action.changed - action.reverted) > 0:
        return f"{told} Undone, except on {counted(kept)}, where {deed.kept}."
    return f"{told} Undone." if action.undone else told


def _key(project: int) -> str:
    return f"bulk:{project}"


def _refuse_if_busy(project: Project) -> None:
    if job := project.jobs.unfinished().filter(key=_key(project.pk)).first():
        raise Conflict(f"“{job}” is under way. Wait for it, or cancel it.")


def _enqueue(action: Action, handler: Callable[[Run], None], user: User, title: str, total: int) -> None:
    action.job = enqueue(
        handler,
        title=Truncator(title).chars(200),
        queue=Queue.IMPORTS,
        project=action.project,
        user=user,
        arguments={"action": action.pk, "total": total},
        key=_key(action.project_id),
    )
    action.save(update_fields=["job"])


def _advance(action: Action) -> int | None:
    """Do the next step, and return how many pairs it went through; None when there is none."""
    step = action.steps.filter(before__isnull=True).order_by("pk").first()
    if step is None:
        return None
    deed = deed_of(action)
    ids, step.pairs = step.pairs[: deed.step], step.pairs[deed.step :]
    if step.pairs:
        step.save(update_fields=["pairs"])
    else:
        step.delete()
    before = deed.apply(action, ids)
    action.steps.create(pairs=[], before=before)
    Action.objects.filter(pk=action.pk).update(changed=F("changed") + len(before))
    return len(ids)


def _retreat(action: Action) -> int | None:
    """The same for undoing one."""
    step = action.steps.order_by("pk").first()
    if step is None:
        Action.objects.filter(pk=action.pk).update(undone=timezone.now())
        return None
    reverted = deed_of(action).revert(action, step.before or ())
    step.delete()
    Action.objects.filter(pk=action.pk).update(reverted=F("reverted") + reverted)
    return len(step.before or ())


def run_action(run: Run) -> None:
    _run(run, _advance)


def run_undo(run: Run) -> None:
    _run(run, _retreat)


def _run(run: Run, take_step: Callable[[Action], int | None]) -> None:
    total = run.job.arguments["total"]
    run.update(total=total)
    turns = Turns()
    while True:
        action = Action.objects.select_related("project", "user").get(pk=run.job.arguments["action"])
        with turns.take(), run.committing():
            if (count := take_step(action)) is None:
                action.refresh_from_db()
                run.update(done=total, message=summary(action))
                run.finish()
                return
            run.update(done=F("done") + count)
        if run.others_waiting():
            raise GiveWay
