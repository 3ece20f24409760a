from playwright.sync_api import expect

from annotate.learning.models import Finding
from tests.annotate.learning.stand_in import add_gold


def test_a_double_click_dismisses_one_finding_which_can_be_undone(browser, project, adjudicator):
    project.jobs.create(key=f"audit:{project.pk}", state="done")
    for gold in add_gold(project, 3):
        Finding.objects.create(project=project, gold=gold, checked=gold, kind="model", strength=1)
    first, dismissed = Finding.objects.first(), Finding.objects.filter(dismissed=True)
    page = browser(adjudicator).visit(f"/projects/{project.pk}/audit/").page
    button = page.get_by_role("button", name="The gold is right").first
    box = button.bounding_box()
    button.dblclick()
    expect(page.get_by_role("heading", name="2 to look at")).to_be_visible()
    page.mouse.click(box["x"] + 5, box["y"] + 5)  # As a slow second click would.
    page.wait_for_load_state("networkidle")
    assert (list(dismissed.all()), button.bounding_box()) == ([first], box)
    page.get_by_role("button", name="Undo").dblclick()
    expect(page.get_by_role("heading", name="3 to look at")).to_be_visible()
    assert not dismissed.exists()
