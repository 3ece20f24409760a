from annotate.publishing.splits import sentence_key
from annotate.review.pairs import fix_text, set_excluded
from tests.annotate.publishing.releasing import add_gold, apart, make_gold


def one_in(splits, split):
    return next(key for key, each in splits.items() if each == split)


def test_a_later_pair_follows_its_sentence_or_is_left_out_and_counted(project, release):
    add_gold(project, apart(10))
    first = release().splits("sentence1")
    test, train = one_in(first, "test"), one_in(first, "train")
    add_gold(project, [("Quite new.", test.upper().replace(".", " !")), (test, train), *apart(9, 10)])
    second = release()
    assert second.splits("sentence1").items() >= {**first, "Quite new.": "test"}.items()
    assert (second.said["splits"], second.said["left_out"]) == ({"train": 16, "dev": 2, "test": 2}, {"joining": 1})
    assert "1 left out (1 that would join two splits)" in second.card
    assert second.said["notes"] == ["Left out, so as not to join two splits: pair 12."]
    assert not any("12" in line.split(",")[0] for line in second.files["links/train.links.csv"].splitlines())


def test_pairs_keep_their_splits_when_fixed_excluded_removed_and_imported_again(project, release):
    pairs = add_gold(project, apart(12))
    first = release(dev=33, test=33).splits()
    for n, pair in enumerate(pairs[:6]):
        draft = fix_text(pair=pair, text1=f"Wholly {n}", text2=f"Other {n}")
        make_gold(fix_text(pair=draft, text1=f"Wholly new {n}", text2=f"Other words {n}"))
    for pair in pairs[6:]:
        set_excluded(pair=pair, excluded=True)
    second = release(dev=0, test=0)
    assert second.splits() == {key: first[key] for key in "123456"}

    project.all_pairs.all().delete()
    add_gold(project, [(b, a) for a, b in apart(12)] + [(f"Wholly new {n}", f"Else {n}") for n in range(6)])
    third = release(dev=0, test=0).splits("sentence1")
    assert [third[b] for _, b in apart(12)] == [first[str(n + 1)] for n in range(12)]
    assert third.items() >= second.splits("sentence1").items()


def test_only_splitting_afresh_moves_a_sentence_and_deleting_that_release_undoes_it(project, manager, release):
    add_gold(project, apart(30))
    first = release(seed=5)
    assert "split afresh" in release.ask(seed=6).text
    afresh = release(seed=6, resplit=True)
    assert afresh.splits() != first.splits()
    assert "Release 2 was split afresh" in afresh.card
    manager.delete(afresh.route)
    third = release()
    assert (third.splits(), third.said["seed"]) == (first.splits(), 5)
    manager.delete(first.route), manager.delete(third.route)
    assert release(dev=0, test=0).splits() == first.splits()


def test_the_maker_is_told_when_shared_sentences_leave_a_split_short(project, release):
    add_gold(project, [("One question?", f"Answer {n}.") for n in range(10)])
    made = release(dev=0)
    assert [note[:50] for note in made.said["notes"]] == ["The test split has 0 pairs, where 10% would be 1. "]
    assert not [name for name in made.files if "test" in name]


def test_the_keys_that_releases_have_stored_keep_their_meaning():
    assert sentence_key("The café, 2 km off.") == sentence_key("THE CAFE\u0301 ２ km off") == 5556422644945868051
    assert sentence_key("The cafe, 2 km off.") != sentence_key("The café, 2 km off.")
