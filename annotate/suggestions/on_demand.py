"""Aligning sentences that are in no project, with a project's live model."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib.auth.models import User

from annotate.errors import Refused
from annotate.jobs.models import Job
from annotate.jobs.running import Run
from annotate.learning.split import fingerprint
from annotate.projects.models import Pair as StoredPair
from annotate.projects.models import Project
from annotate.suggestions.aligners import live_aligner
from annotate.suggestions.models import as_json
from annotate.suggestions.services import enqueue_interactive
from ists.pairs import MAX_TOKENS, Pair
from ists.tokens import tokenise


def request_alignment(*, project: Project, user: User, pairs: Sequence[Mapping[str, str]]) -> Job:
    tokenised = [(tokenise(pair["text1"]), tokenise(pair["text2"])) for pair in pairs]
    # A manager may be annotating too, here or in another project.
    held = StoredPair.objects.filter(blind=True, annotations__user=user, annotations__status__in=["draft", "lapsed"])
    blind = {fingerprint(*tokens) for tokens in held.values_list("tokens1", "tokens2")}
    for number, sentences in enumerate(tokenised, 1):
        if not all(0 < len(tokens) <= MAX_TOKENS for tokens in sentences):
            raise Refused(f"Pair {number}: each sentence needs 1 to {MAX_TOKENS} tokens.")
        if fingerprint(*sentences) in blind:
            raise Refused(f"Pair {number} is one that you are annotating blind.")
    return enqueue_interactive(align, title="Align pairs", project=project, user=user, arguments={"pairs": tokenised})


def align(run: Run) -> list[dict[str, Any]]:
    assert run.job.project is not None
    given = enumerate(run.job.arguments["pairs"], 1)
    pairs = [Pair(str(number), tuple(tokens1), tuple(tokens2)) for number, (tokens1, tokens2) in given]
    aligner = live_aligner(run.job.project)
    return [
        {"tokens1": pair.tokens1, "tokens2": pair.tokens2, "model": aligner.name, **as_json(output)}
        for pair, output in zip(pairs, aligner.align(pairs), strict=True)
    ]
