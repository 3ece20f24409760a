"""The study of docs/study.md in Chromium, from pilot to release, with real workers and the shipped model."""

import json
import zipfile

from playwright.sync_api import expect

PILOT = {
    "The ferry leaves at dawn.": "The ferry departs at daybreak.",
    "A heron stands in the shallows.": "A heron waits in the water.",
    "Two sailors mend a net.": "Two sailors repair a sail.",
}
MAIN = {
    "The tide covers the rocks.": "The tide hides the stones.",
    "A gull steals some bread.": "A gull takes a sandwich.",
    "The captain reads a chart.": "The captain studies a map.",
    "A storm closes the port.": "A storm shuts the harbour.",
}
PEOPLE = ["study-1", "study-2", "study-3"]
FOR_THE_WORKERS = 300_000


def upload(lead, name, pairs):
    table = "Before,After,Topic,Score\n" + "".join(f"{one},{two},sea,4\n" for one, two in pairs.items())
    lead.follow("Overview").page.get_by_label("Files").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": table.encode()}
    )
    lead.push("Upload and preview").says(f"{len(pairs)} pairs").page.get_by_label("Topic").set_checked(True)
    lead.push("Import").says(f"Added {len(pairs)} pairs")


def submit(person, count, keys=""):
    """Submits so many pairs, each after these keys."""
    for _ in range(count):
        editor = person("#editor[data-pair]:not([data-pair=''])")
        key = editor.get_attribute("data-pair", timeout=FOR_THE_WORKERS)
        person.press(f"{keys} Enter")
        expect(person("#editor")).not_to_have_attribute("data-pair", key)
        person.page.wait_for_timeout(400)
    return person.saved()


def test_a_study_goes_from_pilot_to_release(server, browse):
    lead = browse("/").fill({"Username": server.username, "Password": server.password}).push("Sign in")
    lead.page.goto("/projects/new/")
    lead.fill({"Name": "Coast"}).push("Create project")
    project = "/api" + lead.page.url.removeprefix(server.url)
    upload(lead, "pilot.csv", PILOT)
    people = [browse(lead.invite("annotator")).join(name, "Coast") for name in PEOPLE]

    # The pilot: all three do the same pairs, blind, and the third labels each differently.
    lead.follow("Rounds")("#size").fill("3")
    for name in PEOPLE:
        lead.page.get_by_label(name).check()
    lead.push("Start the pilot").says("Started a pilot of 3 pairs")
    upload(lead, "main.csv", MAIN)
    server.client().finish_jobs(project)
    for person, label in zip(people, ("z", "z", "b 3"), strict=True):
        person.page.get_by_label("Project").get_by_role("link", name="Annotate").click()
        expect(person("#columns")).to_have_text("Topicsea")
        submit(person, 3, f"q a {label}").says("The other pairs wait for the pilot")
    lead.follow("Manage").follow("Rounds")("#assignments").get_by_role("link", name="Agreement").click()
    lead.says("Pilot 1").says("study-3")
    lead.follow("Review").follow("Pairs").push("Accept the majority…").says("3 pairs will become gold")
    lead.push("Accept the majority").says("Accepted the majority on 3 pairs")

    lead.follow("Annotate").follow("Guidelines").follow("Edit")
    lead("#text").fill("# Subjects\n\nThe same subject is **EQUI**:\n\n[[pair 1]]")
    lead("#note").fill("After the pilot.")
    lead.push("Publish version 2").says("Version 2 is published")

    # The main round: two people, of whom each gets two pairs. The first asks about one.
    lead.follow("Manage").follow("Rounds").push("Open the other pairs")("#batch-2").get_by_text("Assign…").click()
    for name in PEOPLE[:2]:
        lead(f"[name=people][value={name}]").check()
        lead(f"[name='quota.{name}']").fill("2")
    lead("#blind_percent").fill("0")
    lead.push("See what this will do").says("4 pairs will be for study-1 and study-2").push("Assign")
    for person in people:
        person.page.reload()
    people[0].says("The guidelines have changed").press("m c").page.keyboard.type("Is a rock a stone?")
    people[0]("#comment-send").click()
    people[0].press("Escape")
    for person in people[:2]:
        submit(person, 2)
    expect(people[2]("#empty")).to_be_visible()
    lead("#inbox").click()
    lead.says("Is a rock a stone?")("textarea").fill("Yes.")
    lead.push("Resolve").says("Nothing waits for you")

    lead.page.goto(project.removeprefix("/api"))
    lead.follow("Results").follow("Systems")
    for box in lead("[name=systems]:not([value=default])").all():
        box.evaluate("box => { box.checked = false; }")
    lead.push("Score the systems")
    expect(lead("#figures")).to_contain_text("7 gold pairs", timeout=FOR_THE_WORKERS)

    lead.follow("Publish").page.get_by_label("Licence", exact=True).select_option("cc-by-4.0")
    lead.push("Make release 1")
    with lead.page.expect_download(timeout=FOR_THE_WORKERS) as download:
        lead.page.get_by_role("link", name="Download").click(timeout=FOR_THE_WORKERS)
    with zipfile.ZipFile(download.value.path()) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    gold = [json.loads(line) for name in files if "/gold/" in name for line in files[name].splitlines()]
    assert {pair["sentence1"]: pair["provenance"]["origin"] for pair in gold} == (
        dict.fromkeys(PILOT, "majority") | dict.fromkeys(MAIN, "sole")
    )
    assert {pair["links"][0]["type"] for pair in gold if pair["sentence1"] in PILOT} == {"EQUI"}
    assert all(pair["metadata"] == {"Topic": "sea"} for pair in gold)
    assert "The same subject is" in files["Coast-v1/README.md"]
    assert not any(secret in text for text in files.values() for secret in (*PEOPLE, "Is a rock"))
