"""Count the key presses that turn the default model's suggestion into the official gold, in Chromium.

    python -m benchmarks.keystrokes [--pairs 200] [--word-pairs 50] [--seed 0]

The pairs are drawn at random from the two test sets, with their official chunks, and a real worker suggests them
with an empty graph. `keystrokes_search.js` finds each pair's keys; it needs Node.js. Every press counts: Shift,
the M that opens the menu, and the Enter that submits. The last line is the mean.

Before that, pairs from MTRef's test set get their sure word links in the same way: once from the multilingual model's
suggestion, and once from nothing.
"""

import argparse
import json
import random
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, median
from typing import Any

from playwright.sync_api import Page, sync_playwright

from benchmarks.quality_data import TEST_SETS, official
from benchmarks.server import Client, Server, wait_for
from benchmarks.words_data import WORDS, mtref
from ists.links import Link, meanings, nearest_allowed_score
from ists.pairs import Pair
from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL
from ists.writing import formats_for, write_files

SEARCH = Path(__file__).with_name("keystrokes_search.js")


@dataclass(frozen=True)
class Outcome:
    pair: Pair
    #: Every key that went down, as the page saw it.
    pressed: list[str]
    is_gold: bool


def drawn(count: int, seed: int) -> list[Pair]:
    """Numbered afresh, with irregular scores set to the nearest allowed."""
    pairs = random.Random(seed).sample([pair for name in TEST_SETS for pair in official(name, test=True)], count)
    return [
        replace(pair, id=str(number), links=tuple(map(_regular, pair.links or ())))
        for number, pair in enumerate(pairs, 1)
    ]


def _regular(link: Link) -> Link:
    return replace(link, score=nearest_allowed_score(link.type, link.score))


def suggested_project(client: Client, pairs: list[Pair], folder: Path, scheme: Scheme, blind: bool) -> int:
    """A project with the pairs' chunks and none of their links, once the worker has been through it."""
    settings = {"name": f"{scheme.name} {int(blind)}", "scheme": scheme.name, "blind_percent": 100 * blind}
    project: int = client.call("POST", "/api/projects/", json=settings)["id"]
    files = write_files(pairs, folder, "drawn", formats_for(scheme)[0], scheme)
    sent = [
        ("files", (path.name, path.read_bytes()))
        for path in files
        if path.match("*.chunk.*") or path.match("*.src-tgt")
    ]
    client.call("POST", f"/api/projects/{project}/import/", files=sent)

    def suggested() -> bool:
        jobs = client.call("GET", f"/api/projects/{project}/jobs/")["results"]
        if failed := [job["problem"] for job in jobs if job["state"] == "failed"]:
            raise RuntimeError(failed[0])
        return all(job["state"] == "done" for job in jobs)

    wait_for(suggested, "the suggestions", 1800)
    return project


@contextmanager
def searcher() -> Iterator[Callable[[dict[str, Any], Pair], list[str] | None]]:
    """A function from a task, as the editor gets it, and its gold to the keys that lead from one to the other."""
    with subprocess.Popen(["node", SEARCH], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:

        def search(task: dict[str, Any], gold: Pair) -> list[str] | None:
            assert node.stdin and node.stdout
            links = [link.to_json() for link in gold.links or ()]
            print(json.dumps({"task": task, "gold": {"links": links}}), file=node.stdin, flush=True)
            keys: list[str] | None = json.loads(node.stdout.readline())
            return keys

        yield search


def annotation_of(client: Client, project: int, pair: Pair) -> dict[str, Any]:
    latest = client.call("GET", f"/api/projects/{project}/annotations/?page_size=3")["results"]
    found = next(each["id"] for each in latest if each["key"] == pair.id)
    task: dict[str, Any] = client.call("GET", f"/api/annotations/{found}/")
    return task


def open_editor(page: Page, client: Client, project: int) -> None:
    page.context.add_cookies(
        [{"name": each.name, "value": each.value or "", "url": client.url} for each in client.cookies]
    )
    page.goto(f"{client.url}/projects/{project}/annotate/")


def measure(
    server: Server, page: Page, pairs: list[Pair], folder: Path, scheme: Scheme = SEMEVAL, *, blind: bool = False
) -> list[Outcome]:
    client = server.client()
    project = suggested_project(client, pairs, folder, scheme, blind)
    page.add_init_script("window.pressed = []; addEventListener('keydown', (event) => pressed.push(event.key), true);")
    open_editor(page, client, project)
    outcomes = []
    with searcher() as search:
        for pair in pairs:
            page.wait_for_selector(f'#editor[data-pair="{pair.id}"]')
            task = annotation_of(client, project, pair)
            keys = " ".join(search(task, pair) or ["Enter"]).split()
            if keys == ["Enter"]:
                page.wait_for_timeout(400)  # Sooner than a person could read the pair, it counts as a double press.
            for key in keys:
                page.keyboard.press(key.lower() if len(key) == 1 else key)
            pressed = page.evaluate("pressed.splice(0)")
            page.wait_for_selector('#save-state[data-state="saved"]')
            saved = client.call("GET", f"/api/annotations/{task['id']}/")
            same = meanings(map(Link.from_json, saved["links"])) == meanings(pair.links or ())
            outcomes.append(Outcome(pair, pressed, is_gold=same and saved["status"] == "submitted"))
    return outcomes


def report(outcomes: list[Outcome]) -> float:
    counts = sorted(len(outcome.pressed) for outcome in outcomes)
    shifts = sum(outcome.pressed.count("Shift") for outcome in outcomes)
    wrong = [outcome.pair for outcome in outcomes if not outcome.is_gold]
    print(f"Saved exactly as gold: {len(outcomes) - len(wrong)} of {len(outcomes)} pairs")
    print(f"Accepted with one key: {counts.count(1)}; median {median(counts):g}; most {counts[-1]}")
    print(f"Presses: {sum(counts)}, of which Shift: {shifts}")
    if wrong:
        raise SystemExit("\n".join(f"Not saved as gold: {' '.join(pair.tokens1)}" for pair in wrong))
    return mean(counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pairs", type=int, default=200)
    parser.add_argument("--word-pairs", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    pairs = drawn(arguments.pairs, arguments.seed)
    sample = random.Random(arguments.seed).sample(mtref("test"), arguments.word_pairs)
    words = [replace(pair, id=str(number)) for number, pair in enumerate(sample, 1)]
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        if words:
            helped, alone = (
                report(measure(server, browser.new_page(), words, Path(folder), WORDS, blind=blind))
                for blind in (False, True)
            )
            print(
                f"Word links: {helped:.1f} keys a pair, and {alone:.1f} from nothing. Saved: {1 - helped / alone:.1%}"
            )
        keys = report(measure(server, browser.new_page(), pairs, Path(folder)))
    print(f"Mean keys a pair, submit included: {keys:.2f}")


if __name__ == "__main__":
    main()
