"""A long history of promotions for `web_routes`. Set Django up before importing this."""

import hashlib

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotate.projects.models import Project
from annotate.suggestions.models import Cause, Promotion, Version
from annotate.suggestions.verdict import Gain, Scores, Verdict
from ists.metric import Figures

PAIRS_A_PROMOTION = 50
_FILE = bytes(5_000_000)


def seed_history(project: Project, user: User) -> tuple[Version, Version]:
    """Promotions all through the project's work, a few of them by `user`. Returns the last two, the live one first."""
    times = sorted(filter(None, project.annotations.values_list("submitted", flat=True)))
    times = [*times[::PAIRS_A_PROMOTION], times[-1]]
    stored = {"archive": default_storage.save("version.zip", ContentFile(_FILE)), "size": len(_FILE)}
    stored["sha256"] = hashlib.sha256(_FILE).hexdigest()
    gain = Gain(0.02, 0.01, 0.03)
    scores = Scores(Figures(0.9, 0.8, 0.8, 0.76), Figures(0.9, 0.8, 0.8, 0.74), gain, gain, True)
    gate = Verdict(True, "It is better.", "default", 40, 40, 4, scores).to_json()
    versions = Version.objects.bulk_create(
        Version(project=project, number=number, method="default", gate=gate, **stored)
        for number in range(1, len(times) + 1)
    )
    for version, time in zip(versions, times, strict=True):
        chosen = {"cause": Cause.GATE} if version.number % 200 else {"cause": Cause.MANAGER, "user": user}
        model = {"method": version.method, "number": version.number, "version": version}
        Promotion.objects.create(project=project, created=time, **model, **chosen)
    return versions[-1], versions[-2]
