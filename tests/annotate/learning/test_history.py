import random
import re
from pathlib import Path

import pytest

from annotate.learning import versions
from annotate.suggestions.live import live_model
from annotate.suggestions.models import Version
from tests.annotate.learning.stand_in import add_version
from tests.annotate.team import add_pairs


class Lead:
    """A manager who acts through the API."""

    def __init__(self, person):
        self.person, self.address = person, f"/api/projects/{person.project.pk}/"

    def promote(self, *chosen):
        return [self.person.post(f"/api/versions/{version.pk}/promote/") for version in chosen][-1]

    def choose(self, aligner):
        return self.person.patch(self.address, {"aligner": aligner})

    def state(self):
        state = self.person.get(self.address + "model/").json()
        return state["live"]["name"], state["roll_back_to"]

    def all_the_way_back(self):
        names = []
        while target := self.state()[1]:
            assert self.person.post(self.address + "model/roll-back/", {"to": target}).json()["name"] == target
            names.append(self.state()[0])
        return names

    def history(self):
        rows = self.person.get(self.address + "model/history/").json()["results"]
        return [(row["name"], row["cause"], row["user"]) for row in reversed(rows)]

    def page(self):
        return self.person.get(f"/projects/{self.person.project.pk}/models/").text


@pytest.fixture
def lead(project, manager):
    add_pairs(project, 1)
    return Lead(manager)


def test_roll_back_crosses_from_one_aligner_to_the_other(project, lead, manager):
    first, second = add_version(project), add_version(project, "imatch")
    lead.promote(first, second)
    assert "Roll back to default-v1" in lead.page()
    assert manager.post(f"/api/versions/{second.pk}/roll-back/").json()["name"] == "default-v1"
    project.refresh_from_db()
    assert (project.aligner, lead.state()) == ("default", ("default-v1", "default"))
    assert lead.history() == [
        ("default", "start", None),
        ("default-v1", "manager", "manager"),
        ("imatch-v2", "manager", "manager"),
        ("default-v1", "roll_back", "manager"),
    ]


def test_a_version_that_was_promoted_twice_is_met_twice_on_the_way_back(project, lead):
    first, second = add_version(project), add_version(project)
    lead.promote(first, second, first)
    assert lead.all_the_way_back() == ["default-v2", "default-v1", "default"]


def test_the_way_back_ends_at_the_aligner_that_the_project_had(project, lead):
    lead.promote(add_version(project, "pointer"))
    assert lead.all_the_way_back() == ["default"]
    assert "Roll back to" not in lead.page()


def test_choosing_an_aligner_in_the_settings_is_a_step_too(project, lead, manager):
    lead.promote(add_version(project))
    lead.choose("imatch")
    assert lead.history()[-1] == ("imatch", "settings", "manager")
    page = manager.post(f"/projects/{project.pk}/roll-back/", {"to": "default-v1"}, format="multipart", follow=True)
    assert "“default-v1” is live again" in page.text


def test_a_stale_page_cannot_roll_back_to_another_model_than_it_named(project, lead, manager):
    first, second = add_version(project), add_version(project)
    lead.promote(first, second, first)
    answer = manager.post(f"/api/versions/{first.pk}/roll-back/", {"to": "default"})
    assert (answer.status_code, lead.state()[0]) == (409, "default-v1")
    assert "to default-v2, and not to default" in answer.json()["detail"]


def test_any_promotions_settings_and_roll_backs_behave_as_a_stack(project, lead, manager):
    rng = random.Random(15)
    made = [add_version(project, method) for method in ("default", "default", "imatch", "pointer")]
    stack = ["default"]
    for _ in range(40):
        if (step := rng.random()) < 0.4:
            version = rng.choice(made)
            assert lead.promote(version).status_code == (409 if stack[-1] == version.name else 200)
            stack += [version.name] * (stack[-1] != version.name)
        elif step < 0.6:
            lead.choose(method := rng.choice(["default", "imatch"]))
            name = next((name for name in reversed(stack) if name.startswith(method)), method)
            stack += [name] * (stack[-1] != name)
        elif len(stack) > 1:
            stack.pop()
            manager.post(lead.address + "model/roll-back/", {"to": stack[-1]})
        assert lead.state() == (stack[-1], stack[-2] if len(stack) > 1 else None)
        listed = manager.get(lead.address + "versions/").json()["results"]
        assert [each["name"] for each in listed if each["standing"] == "live"] == [stack[-1]] * ("-v" in stack[-1])
    assert lead.history()[-1][0] == stack[-1]


def test_the_admin_and_the_models_page_say_the_same_of_each_version(project, lead, manager, administrator):
    first, second, third, _ = (add_version(project, passed=number == 3) for number in range(4))
    lead.promote(first, second, third)
    manager.post(f"/api/versions/{third.pk}/roll-back/")
    right = ["never live", "rolled back", "live", "was live"]
    listing = administrator.get("/admin/suggestions/version/").text
    assert re.findall(r'field-standing">([^<]+)', listing) == right
    assert re.findall(r'</h2>\s*<span class="badge [a-z]*">([^<]+)', lead.page()) == ["paused", *right]
    assert re.findall(r'field-the_gate">([^.]+)', listing) == ["Passed", *["Did not pass"] * 3]
    for page in (lead.page(), administrator.get("/admin/suggestions/promotion/").text):
        assert (page.count("Promoted by manager"), page.count("Restored in a roll back by manager")) == (3, 1)


def test_a_pruned_version_keeps_its_name_in_the_history_and_is_passed_over(project, lead, manager):
    first, second, third = (add_version(project) for _ in range(3))
    for version in (first, third, second):
        versions.promote(version=version, user=None)
    third.delete()
    assert lead.state() == ("default-v2", "default-v1")
    assert lead.history()[2] == ("default-v3", "gate", None)
    assert 'default-v3 <span class="badge">pruned' in lead.page()
    assert versions.next_number(project) == 4


@pytest.mark.parametrize(
    ("damage", "cause"),
    [(Path.unlink, "is missing from the storage"), (lambda path: path.write_bytes(b"ZIP"), "has changed since")],
)
def test_a_version_whose_file_is_at_fault_goes_live_by_no_route(project, lead, manager, damage, cause):
    broken, other = add_version(project), add_version(project, "imatch")
    lead.promote(broken, other)
    damage(Path(broken.archive.path))
    roll_back = f"/api/versions/{other.pk}/roll-back/"
    for answer in (lead.promote(broken), lead.choose("default"), manager.post(roll_back)):
        assert (answer.status_code, cause in answer.json()["detail"]) == (400, True)
    project.refresh_from_db()
    assert (live_model(project).version, len(lead.history())) == (other, 3)
    assert manager.post(roll_back, {"to": "default"}).json() == {"name": "default", "version": None}


def test_the_page_warns_of_a_missing_file_and_offers_no_promotion_of_it(project, lead):
    broken = add_version(project)
    Path(broken.archive.path).unlink()
    assert "is missing from the storage" in lead.page()
    assert "/promote/" not in lead.page()


def test_many_promotions_by_the_gate_are_one_line_and_take_no_more_queries(
    project, lead, manager, django_assert_max_num_queries
):
    lead.promote(add_version(project))
    for _ in range(30):
        versions.promote(version=add_version(project), user=None)
    Version.objects.filter(number__range=(2, 15)).delete()
    with django_assert_max_num_queries(20):
        page = lead.page()
    for part in ("default-v2 to default-v31", "30 promotions by the gate", "Promoted by manager", "Page 1 of 2"):
        assert part in page
    assert manager.get(f"/projects/{project.pk}/models/history/").text.count("pruned") == 14
