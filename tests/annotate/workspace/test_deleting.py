import pytest
from django.core.management import CommandError, call_command

from annotate.projects.models import Pair, Project
from annotate.projects.projects import create_project
from annotate.review.models import Revision
from tests.annotate.team import add_pairs


def test_a_project_is_deleted_only_on_request_and_alone(project, pairs, annotator):
    annotator.submit()
    add_pairs(create_project(name="Other"), 2)
    with pytest.raises(CommandError, match="3 pairs and 1 annotations"):
        call_command("delete_project", "Parks")
    assert Revision.objects.count() == 1
    call_command("delete_project", "Parks", "--yes")
    assert (Project.objects.get().name, Pair.objects.count(), Revision.objects.count()) == ("Other", 2, 0)
