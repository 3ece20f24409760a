"""Time the editor's edits in Chromium, on a pair of 100 words a side with a real suggestion.

    python -m benchmarks.redraw [--words 100]

An edit is a key that removes a link or undoes that. It is timed from the key until the browser has laid the page out,
which includes keeping the work in the browser. The last line is the slowest view's median, in milliseconds.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.keystrokes import open_editor, suggested_project
from benchmarks.server import Server
from benchmarks.words_data import mtref
from ists.pairs import Pair
from ists.scheme_files import preset

EDITS = """async () => {
    const times = [];
    for (let turn = 0; turn < 60; turn++) {
        await new Promise((resolve) => setTimeout(resolve, 50));
        const key = turn % 2 ? { key: "z", code: "KeyZ", ctrlKey: true } : { key: "Backspace" };
        const began = performance.now();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { ...key, bubbles: true }));
        document.body.getBoundingClientRect();
        times.push(performance.now() - began);
    }
    return times;
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--words", type=int, default=100)
    words, text = parser.parse_args().words, mtref("dev")
    one, two = ([token for pair in text for token in (pair.tokens1, pair.tokens2)[side]][:words] for side in (0, 1))
    pair, medians = Pair("1", tuple(one), tuple(two), links=()).by_word(), []
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as playwright:
        browser, client = playwright.chromium.launch(executable_path=shutil.which("chromium")), server.client()
        for name in ("words", "semeval"):
            page = browser.new_page()
            open_editor(page, client, suggested_project(client, [pair], Path(folder), preset(name), blind=False))
            page.wait_for_selector("#board .chunk")
            client.wait_until_idle()
            for view in ("text", "matrix"):
                times = page.evaluate(EDITS)
                medians.append(median(times))
                print(f"{name:10}{view:10}median {medians[-1]:5.1f} ms, slowest {max(times):5.1f} ms", flush=True)
                page.click('[data-do="matrix"]')
    print(f"Milliseconds an edit at {words} words a side: {max(medians):.1f}")


if __name__ == "__main__":
    main()
