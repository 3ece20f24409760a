from aligner.explanation import explain
from ists.links import Link
from ists.pairs import Pair
from ists.scheme_files import SEMEVAL, preset
from ists.suggestions import Evidence, SuggestedLink, Suggestion

PAIR = Pair("1", ("She", "takes", "apixaban", "daily", "."), ("She", "takes", "an", "anticoagulant"))
DRUG = (2,), (2, 3)


def explained(*links, scheme=SEMEVAL, evidence=()):
    suggested = tuple(SuggestedLink(link, 0.9, evidence=evidence) for link in links)
    return explain(PAIR, Suggestion((0, 1, 2, 3, 4), (0, 1, 2), suggested, 0.5), scheme)


def test_the_summary_says_what_both_have_what_differs_and_what_only_one_has():
    explanation = explained(Link((0,), (0,), "EQUI", 5), Link((1,), (1,), "EQUI", 5), Link(*DRUG, "SPE1", 4))
    assert explanation["summary"][1:] == [
        "Both have “She” and “takes”.",
        "“apixaban” is more specific than “an anticoagulant”.",
        "Only sentence 1 has “daily”.",
    ]
    assert [each["words1"] for each in explanation["rest"]] == ["daily"]


def test_the_more_specific_side_comes_first_and_a_modifier_is_spelt_out():
    (link,) = explained(Link(*DRUG, "SPE2", 4, ("FACT",)))["links"]
    assert link["sentence"] == "“an anticoagulant” is more specific than “apixaban” (the sides differ in factuality)."


def test_a_label_that_starts_from_no_one_type_is_told_in_the_schemes_words():
    links = explained(Link(*DRUG, "accuracy"), Link((3,), (), "content"), scheme=preset("edits"))["links"]
    assert [link["sentence"] for link in links] == [
        "“apixaban” answers to “an anticoagulant” (accuracy: says it more exactly).",
        "Only sentence 1 has “daily” (content: adds, drops or changes what is said).",
    ]


def test_a_reason_names_its_source_and_says_if_it_was_overruled():
    reason = Evidence("R1", "apixaban is a kind of anticoagulant", "WordNet", implies="SPE1", effect="overruled")
    (link,) = explained(Link(*DRUG, "SIMI", 3), evidence=(reason,))["links"]
    assert link["reasons"] == ["apixaban is a kind of anticoagulant (WordNet; implies SPE1, overruled by the model)"]


def test_sentences_without_a_link_have_nothing_in_common():
    explanation = explained()
    assert (explanation["score"], explanation["summary"][0]) == (0, "The sentences have little or nothing in common.")
