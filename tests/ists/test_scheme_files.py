from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ists.errors import InputError
from ists.scheme import Label, Scheme, Sides, Unit
from ists.scheme_files import (
    PRESETS,
    SEMEVAL,
    format_scheme,
    is_semeval,
    parse_scheme,
    preset,
    scheme_from,
    scheme_named,
)
from ists.writing import formats_for

TWO = 'links = "chunks"\n\n[[labels]]\nname = "same"\n\n[[labels]]\nname = "other"\n'


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_comes_back_from_its_file_and_from_its_json(name):
    assert parse_scheme(format_scheme(preset(name)), "copy.toml") == scheme_from(preset(name).json) == preset(name)


@given(st.text(st.characters(exclude_categories=["C", "Z", "M"]), min_size=1, max_size=20))
def test_any_name_comes_back_from_a_file(name):
    scheme = scheme_from({"name": "own", "labels": [{"name": f"{name} x", "description": name}]})
    assert parse_scheme(format_scheme(scheme), "own.toml") == scheme


def test_the_first_labels_get_the_free_keys_and_the_digits_unless_those_are_scores():
    labels = [{"name": f"label {n}"} for n in range(39)] + [{"name": "last", "key": "z"}]
    assert "".join(label.key for label in scheme_from({"name": "own", "labels": labels}).labels) == "XCVBN12345Z"
    labels[0]["scores"] = [1, 2]
    assert "".join(label.key for label in scheme_from({"name": "own", "labels": labels}).labels) == "XCVBNZ"


def test_a_file_as_people_type_it_is_read_alike(write):
    typed = 'Links = "Chunks"\r\n[[Labels]]\r\nName = " same "\r\nstarts-from = "equi"\r\ncolor = "Red"\r\n'
    scheme = scheme_named(write("Mine.toml", typed.encode("utf-16")))
    assert scheme == Scheme("Mine", Unit.CHUNKS, (Label("same", key="Z", colour="red", starts_from=("EQUI",)),))


@pytest.mark.parametrize(
    ("more", "error"),
    [
        ("key = Z", "line 8: This is not valid TOML"),
        ('colours = "red"', 'line 6: Label 2: "colours" is not a setting'),
        ('key = "Q"', 'line 6: "other" cannot have the key "Q"'),
        ('mirror = "nothing"', 'line 6: "other" has the mirror "nothing", which is not a label'),
        ("scores = [3, 9]", 'line 6: "other" needs scores that rise, from 1 to 5'),
        ('starts_from = ["SAME"]', 'line 6: "other" cannot start from "SAME"'),
        ('sides = "one"\nstarts_from = ["EQUI"]', "marks one side"),
        ('scores = [1]\nmerged_into = "same"', "until that label allows its scores"),
        ('formerly = ["SAME"]', 'line 6: The name "SAME" is taken by the label "same"'),
        ('[[labels]]\nname = "noali"', 'line 8: The name "noali" stands for a chunk with no counterpart'),
        ("[[labels]]", "line 8: Label 3: It needs a name"),
        ("".join(f'[[labels]]\nname = "n{n}"\n' for n in range(39)), "1 to 40 labels, and this has 41"),
    ],
)
def test_a_bad_scheme_is_refused_with_its_line_and_cause(more, error):
    with pytest.raises(InputError) as caught:
        parse_scheme(TWO + more, "own.toml")
    assert str(caught.value).startswith("own.toml") and error in str(caught.value)


def test_a_mirror_holds_both_ways_and_earlier_names_lead_to_the_present_one():
    scheme = parse_scheme(TWO + 'mirror = "same"\n[[labels]]\nname = "c"\nformerly = ["b"]\nmerged_into = "same"', "x")
    assert (scheme.mirror_of("same"), scheme.current("b"), list(scheme.offered)) == ("other", "same", ["same", "other"])


def test_a_format_is_offered_only_for_a_scheme_that_it_can_hold():
    first, *rest = SEMEVAL.labels
    described, one_sided = (
        replace(SEMEVAL, labels=(replace(first, **change), *rest))
        for change in ({"description": "x"}, {"sides": Sides.ANY})
    )
    assert (is_semeval(described), is_semeval(one_sided)) == (True, False)
    schemes = described, one_sided, preset("words"), preset("edits"), preset("nli")
    assert [formats_for(scheme)[0] for scheme in schemes] == ["semeval", "jsonl", "pharaoh", "jsonl", "jsonl"]
