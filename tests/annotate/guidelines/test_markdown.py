import random
from html.parser import HTMLParser

import pytest

from annotate.guidelines.changes import passages
from annotate.guidelines.markdown import pinned, render

TAGS = "p br hr h3 h4 h5 h6 ul ol li blockquote pre code em strong s a div table thead tbody tr th td"
ATTRIBUTES = "href title target rel class tabindex start value"
PIECES = [
    *("<script>alert(1)</script>", '<img src=x onerror="x">', "<javascript:x>", "<https://example.org>", "<!--"),
    *("[a](javascript:x)", "[a](JaVa&#115;cript:x)", "[a](data:text/html,x)", "[a](/sign-out/)", "![a](https://a.b/c)"),
    *('[a](https://a.b "\\"onclick=x")', '```" onclick="x\n', "| a | b |\n|:-:|--:|\n", "[[pair <b>]]", "[a]: b"),
    *(
        "\n",
        "\n",
        "\n\n",
        "# ",
        "> ",
        "- ",
        "3. ",
        "    ",
        "*",
        "**",
        "`",
        "~~",
        "[",
        "](",
        ")",
        '"',
        "&lt;",
        "\\",
        "a",
    ),
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def test_headings_lists_tables_and_links_are_rendered():
    html = render("## Types\n- **EQUI**\n\n| a |\n|--:|\n| 5 |\n\nSee [the task](https://example.org).", {})
    for part in ("<h3>Types</h3>", "<strong>EQUI</strong>", '<td class="align-right">5', 'href="https://example.org"'):
        assert part in html


def test_no_text_makes_a_script_a_style_or_a_link_to_anything_but_the_web():
    rng, links = random.Random(0), 0
    for _ in range(400):
        for tag, attributes in Page(render("".join(rng.choices(PIECES, k=12)), {})).elements:
            assert tag in TAGS.split() and set(attributes) <= set(ATTRIBUTES.split())
            assert attributes.get("href", "https://").startswith("https://")
            links += "href" in attributes
    assert links > 50


@pytest.mark.parametrize(
    "line",
    [
        "[A dog]: a chunk",
        "[a dog](SPE1) <==> [a pet]",
        "Use SPE1_FACT and EQUI_POL when a < b & c * d * e.",
        "#1 rule: <b>read</b> both   sentences",
    ],
)
def test_plain_text_reads_as_it_was_typed(line):
    assert Page(render(line, {})).text.strip() == line


def test_plain_text_keeps_its_line_ends_and_its_numbers():
    assert render("One.\r\nTwo.", {}) == "<p>One.<br>Two.</p>\n"
    scale = Page(render("5. same\n4. close\n1. faint", {})).elements
    assert [attributes["value"] for tag, attributes in scale if tag == "li"] == ["5", "4", "1"]


def test_a_pin_is_a_line_of_its_own_and_never_code():
    text = "See:\n[[pair a_1]]\nand [[pair 2]].\n\n- So:\n  [[Pair 3]]\n\n```\n[[pair 4]]\n```"
    assert pinned(text) == ["a_1", "3"]
    assert render(text, {"a_1": "DRAWN"}).startswith("<p>See:</p>\nDRAWN<p>and [[pair 2]].</p>")


def test_a_change_is_marked_by_the_word_under_its_heading():
    [passage] = passages("# Verbs\n\nLink the verbs first.\nKeep calm.", "# Verbs\nLink the nouns first.\nKeep calm.")
    assert passage.heading == "Verbs"
    assert passage.runs == [("kept", "Link the "), ("removed", "verbs"), ("added", "nouns"), ("kept", " first.")]


def test_the_marked_words_turn_any_old_line_into_the_new():
    rng, words = random.Random(0), ["link", "the", "verbs,", "nouns", "一", "二", "first."]
    for _ in range(300):
        old = rng.choices(words, k=10)
        new = [rng.choice(words) if rng.random() < 0.3 else word for word in old if rng.random() < 0.9] + ["Now"]
        [passage] = passages(" ".join(old), " ".join(new))
        for line, other in ((old, "added"), (new, "removed")):
            assert "".join(text for fate, text in passage.runs if fate != other).strip() == " ".join(line)
