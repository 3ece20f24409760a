from annotate.suggestions.models import Suggestion
from tests.annotate.team import CHUNKS


def add_system(project, name, pairs, links, **fields):
    """Imported predictions that say `links` of each of `pairs`. Returns the system's key."""
    system, _ = project.systems.get_or_create(name=name, **fields)
    links = [{**link, "confidence": None, "alternatives": [], "evidence": []} for link in links]
    Suggestion.objects.bulk_create(
        Suggestion(pair=pair, system=system, model=name, links=links, **CHUNKS) for pair in pairs
    )
    return f"imported-{system.pk}"


def pairs_of(golds):
    return [gold.pair for gold in golds]
