from playwright.sync_api import expect

from annotate.glossary.neighbours import MAX_DRAWN, draw
from tests.knowledge.samples import edge


def page(person):
    return f"/projects/{person.project.pk}/knowledge/"


def test_the_api_lists_a_terms_edges_with_their_credit(annotator, filled):
    found = annotator.get("/api" + page(annotator), {"term": "Pakistan"}).json()["results"]
    assert [each["relation"] for each in found] == ["Synonym", "IsA", "PartOf"]
    (only,) = annotator.get("/api" + page(annotator), {"term": "Pakistan", "other": "Waziristan"}).json()["results"]
    assert (only["text"], only["origin"]) == ("waziristan is part of pakistan", "ConceptNet")
    assert "CC BY-SA" in only["credit"]


def test_the_page_shows_the_store_its_counts_and_their_credit(annotator, filled, tmp_path):
    text = annotator.get(page(annotator), {"term": "pakistan"}).text
    assert all(part in text for part in ("Stored in SQLite", "<strong>3</strong>", "CC BY-SA", "is part of pakistan"))
    assert "Mute" not in text and str(tmp_path) not in text


def test_the_page_of_an_empty_graph_says_how_to_fill_it(annotator):
    assert "import_knowledge --download" in annotator.get(page(annotator)).text


def test_outsiders_and_odd_terms_are_refused(annotator, outsider):
    for prefix in ("", "/api"):
        assert outsider.get(prefix + page(outsider), {"term": "dog"}).status_code == 404
        for term in ("a\0", "a" * 201):
            assert annotator.get(prefix + page(annotator), {"term": term}).status_code == 400


def test_while_neo4j_is_down_the_page_gives_the_cause_and_annotation_goes_on(annotator, pairs, neo4j_down):
    text = annotator.get(page(annotator), {"term": "dog"}).text
    assert "is not available" in text and "graph is empty" not in text
    assert annotator.get("/api" + page(annotator), {"term": "dog"}).status_code == 503
    assert annotator.read(annotator.submit())["status"] == "submitted"


def test_a_hub_is_drawn_with_each_of_its_relations():
    edges = [*(edge("hub", "RelatedTo", f"term {i}") for i in range(500)), edge("spoke", "PartOf", "hub")]
    spokes = draw("hub", edges).spokes
    assert len({(spoke.side, spoke.y) for spoke in spokes}) == MAX_DRAWN
    assert [(spoke.term, spoke.arrow) for spoke in spokes if spoke.arrow] == [("spoke", "in")]


def test_a_manager_explores_mutes_and_adds_in_a_browser(chromium, live_server, manager, filled, settings):
    with chromium.new_context() as context:
        cookie = manager.cookies[settings.SESSION_COOKIE_NAME]
        context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": live_server.url}])
        tab = context.new_page()
        tab.goto(live_server.url + page(manager))
        tab.get_by_label("Look up a term").fill("Waziristan")
        tab.keyboard.press("Enter")
        tab.locator("svg a", has_text="pakistan").click()
        neighbours = tab.locator("svg a")
        expect(neighbours).to_have_text(["india", "country", "waziristan"])
        tab.get_by_label("Mute: india means the same as pakistan").click()
        expect(neighbours).to_have_text(["country", "waziristan"])
        tab.get_by_label("End", exact=True).fill("<b>x</b> & y")
        tab.get_by_role("button", name="Add the edge").click()
        expect(neighbours).to_have_text(["<b>x</b> & y", "country", "waziristan"])
        tab.get_by_label("Unmute: india").click()
        tab.get_by_label("Remove: <b>x</b> & y").click()
        expect(neighbours).to_have_text(["india", "country", "waziristan"])
