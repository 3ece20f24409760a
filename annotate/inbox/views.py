"""The inbox page, and the form under each of its threads."""

from urllib.parse import urlencode

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from annotate.accounts.access import signed_in
from annotate.api import parameters
from annotate.errors import Refused
from annotate.inbox.boxes import Box, Inbox
from annotate.inbox.serializers import AnswerSerializer, InboxFilter
from annotate.review import threads
from annotate.review.access import own_annotation, readable_annotation
from annotate.review.annotations import take_up

PAGE_SIZE = 20


@require_safe
@never_cache
def inbox(request: HttpRequest) -> HttpResponse:
    chosen = parameters(InboxFilter, request.GET)
    mine = Inbox(signed_in(request), chosen.get("project"))
    page = Paginator(mine.threads(chosen["box"]), PAGE_SIZE).get_page(request.GET.get("page"))
    context = {
        "boxes": Box.choices,
        "chosen": chosen,
        "projects": list(mine.projects.values()),
        "page": page,
        "items": mine.items(list(page)),
        "place": urlencode({**chosen, "page": page.number}),
    }
    return render(request, "inbox/inbox.html", context)


@require_POST
def answer(request: HttpRequest, annotation_id: int) -> HttpResponse:
    """What was typed is sent whichever button was pressed, so that none of it is lost."""
    annotation, user = readable_annotation(request, annotation_id), signed_in(request)
    form = parameters(AnswerSerializer, {name: str(request.POST[name]).replace("\r\n", "\n") for name in request.POST})
    action, seen, pair = form["do"], form.get("seen"), annotation.pair
    if action == "reply" and not form["text"]:
        raise Refused("Type a reply first.")
    if form["text"]:
        threads.comment(annotation=annotation, author=user, text=form["text"])
        messages.success(request, f"Your comment on pair {pair.key} is sent.")
        seen = None if seen is None else seen + 1
    if action == "take-up":
        take_up(annotation=own_annotation(request, annotation_id))
        return redirect(f"{reverse('editor', args=[annotation.project_id])}?annotation={annotation.pk}")
    if action == "read":
        threads.mark_read(annotation=own_annotation(request, annotation_id), seen=seen)
    elif action != "reply":
        threads.set_resolved(annotation=annotation, user=user, resolved=action == "resolve", seen=seen)
        fate = "resolved. You can reopen it under Resolved" if action == "resolve" else "open again"
        messages.success(request, f"The thread on pair {pair.key} is {fate}.")
    return redirect(f"{reverse('inbox')}?{request.GET.urlencode()}")
