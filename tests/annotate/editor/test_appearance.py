import pytest
from django.urls import reverse

from tests.annotate.editor.driving import add_ferry_pair, add_long_pair, add_pair
from tests.annotate.team import add_pairs, configure
from tests.annotate.test_access import routes
from tests.annotate.world import path_values

AXE = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)"""

#: What spoils the board: words under a line or a label, labels on one another, words that are small or out of sight.
FAULTS = """() => {
    const boxes = (selector) => [...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect());
    const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const [words, labels] = [boxes("#board .words"), boxes("#board .link")];
    return {
        covered: words.filter((word) => [...labels, ...boxes("#board path")].some((each) => meet(word, each))).length,
        crowded: labels.filter((label) => labels.some((each) => meet(label, each))).length,
        unseen: words.filter(({left, right, bottom}) => left < 0 || right > innerWidth || bottom > innerHeight).length,
        small: Number(parseFloat(getComputedStyle(document.querySelector("#board .words")).fontSize) < 16),
    };
}"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious(theme, browser, node_modules, project, annotator, manager):
    configure(project, overlap_percent=100)
    add_ferry_pair(project), add_long_pair(project)
    axe = (node_modules / "axe-core" / "axe.min.js").read_text()

    def faults(tab):
        if tab.page.evaluate("typeof axe") == "undefined":
            tab.page.evaluate(axe)
        return tab.page.evaluate(AXE)

    manager.submit([], chunks1=[0], chunks2=[0])
    editor = browser(annotator, color_scheme=theme).annotate("1")
    assert faults(editor.press("m")) == []
    assert faults(editor.press("s")) == []
    assert faults(editor.press("Escape ?")) == []
    assert faults(editor.press("Escape Enter").on_pair("2").saved()) == []
    assert faults(editor.press("Space m v")) == []
    assert faults(editor.press("m v /")) == []
    adjudication = browser(manager, color_scheme=theme).visit(f"/projects/{project.pk}/adjudicate/").on_pair("1")
    assert faults(adjudication.press("6")) == []


def test_links_cover_no_text_and_17_chunks_a_side_fit_at_1280_px(browser, project, annotator):
    add_ferry_pair(project), add_long_pair(project)
    editor = browser(annotator).annotate("1")
    assert set(editor.page.evaluate(FAULTS).values()) == {0}
    assert editor.press("Enter").on_pair("2")("#board .chunk").count() == 34
    assert set(editor.page.evaluate(FAULTS).values()) == {0}


ADDRESS = "https://example.org/" + "long" * 30


def test_every_page_passes_axe_and_fits_a_phone(
    browser, node_modules, settings, tmp_path, project, annotator, manager, administrator
):
    settings.MEDIA_ROOT = tmp_path
    add_pairs(project, 1)
    values = path_values(project, annotator, manager) | {"secret": "spent", "uidb64": "MQ", "token": "spent"}
    project.pairs.update(text1=ADDRESS)
    add_pair(project, f"See | {ADDRESS}", f"Visit | {ADDRESS} | today", [([1], [1], "EQUI", 5, 0.5)])
    names = (name for name, _ in routes() if not name.startswith(("api", "admin", "schema")))
    paths = {
        name: reverse(name, kwargs={key: values[key] for key in dict(routes())[name].pattern.converters})
        for name in names
    }
    pages = [
        path
        for path in paths.values()
        if (answer := administrator.get(path)).status_code == 200 and "html" in answer["Content-Type"]
    ]
    assert len(pages) >= 20
    context, faults = browser(administrator).context, []
    context.add_init_script(path=node_modules / "axe-core" / "axe.min.js")
    page = context.new_page()
    page.set_viewport_size({"width": 360, "height": 740})
    for path in pages:
        page.goto(path)
        if page.locator("#editor").count():
            page.locator("#workbench:visible, #empty:visible").wait_for()
        faults += [(path, fault) for fault in page.evaluate(AXE)]
        faults += [(path, "overflows")] * page.evaluate("document.documentElement.scrollWidth > innerWidth")
    assert not faults, "\n".join(map(str, faults))
