from playwright.sync_api import expect

from annotate.jobs.runs import work
from tests.annotate.editor.conftest import browser, node_modules  # noqa: F401
from tests.annotate.editor.test_appearance import AXE
from tests.annotate.learning.stand_in import RIGHT, add_gold
from tests.annotate.systems.imported import add_system, pairs_of

NAME = "<b>Theirs</b>" + "x" * 60


def test_a_manager_scores_compares_and_opens_a_cell_on_a_phone(browser, node_modules, project, manager):  # noqa: F811
    add_system(project, NAME, pairs_of(add_gold(project, 12, condition="blind"))[2:], RIGHT)
    context = browser(manager).context
    context.add_init_script(path=node_modules / "axe-core" / "axe.min.js")
    page = context.new_page()
    page.set_viewport_size({"width": 360, "height": 740})

    def faults():
        return page.evaluate(AXE), page.evaluate("document.documentElement.scrollWidth > innerWidth")

    page.goto(f"/projects/{project.pk}/systems/")
    page.get_by_role("button", name="Score the systems").dblclick()
    expect(page.locator(".job")).to_contain_text("queued")
    work("training")
    expect(page.locator("#figures")).to_contain_text("Scored on 10 of 12 gold pairs.")
    expect(page.locator("#test tbody tr").last).to_contain_text(NAME)
    assert (project.jobs.count(), *faults()) == (1, [], False)

    page.check("[name=count_lacking]")
    page.select_option("[name=confusion]", "multilingual")
    page.get_by_role("button", name="Show").click()
    page.get_by_role("link", name="12 links: gold EQUI, system SIMI").click()
    expect(page.locator("svg.drawing")).to_have_count(20)
    expect(page.locator("section").first).to_contain_text("runs ↔ sprints")
    assert faults() == ([], False)
