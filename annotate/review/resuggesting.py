"""A new suggestion on one person's own chunk boundaries."""

from collections.abc import Sequence
from dataclasses import replace

from annotate.errors import Refused
from annotate.jobs.models import Job
from annotate.jobs.running import Run
from annotate.review import presenting
from annotate.review.checking import check_chunks
from annotate.review.models import Annotation, Kind
from annotate.suggestions.aligners import live_aligner
from annotate.suggestions.models import Suggestion
from annotate.suggestions.services import enqueue_interactive


def request_resuggestion(*, annotation: Annotation, chunks1: Sequence[int], chunks2: Sequence[int]) -> Job:
    if annotation.pair.blind or annotation.kind == Kind.PRACTICE:
        raise Refused("This pair is annotated without suggestions.")
    check_chunks(annotation.pair, chunks1, chunks2)
    return enqueue_interactive(
        resuggest,
        title="Suggest links for new chunks",
        project=annotation.project,
        user=annotation.user,
        arguments={"annotation": annotation.pk, "chunks1": chunks1, "chunks2": chunks2},
    )


def resuggest(run: Run) -> None:
    """It changes which suggestion the annotation was shown, and none of the person's links."""
    arguments = run.job.arguments
    annotation = Annotation.objects.select_related("pair", "project").get(pk=arguments["annotation"])
    pair = replace(annotation.pair.to_ists(), chunks1=tuple(arguments["chunks1"]), chunks2=tuple(arguments["chunks2"]))
    aligner = live_aligner(annotation.project)
    suggestion = Suggestion.of(annotation.pair, aligner.name, aligner.align([pair])[0], on_request=True)
    with run.committing():
        suggestion.save()
        Annotation.objects.filter(pk=annotation.pk).update(suggestion=suggestion)
        run.finish(presenting.suggestion(suggestion))
