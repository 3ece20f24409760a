"""What a scheme must be like to be of use, and why one is not."""

from collections.abc import Iterator

from ists.errors import quoted
from ists.scheme import SEMEVAL_TYPES, UNALIGNED_TYPES, Label, Scheme, Sides

MAX_LABELS = 40
MAX_NAME = 60
MAX_DESCRIPTION = 500
COLOURS = ("green", "blue", "violet", "red", "teal", "amber", "pink", "olive", "brown", "grey")
#: What follows M in the editor, and is no command there.
MODIFIER_KEYS = "FPDIOT"
_SCORES = range(1, 6)


def label_keys(scheme: Scheme) -> str:
    """The keys that the editor has free for labels. The digits are, unless they give scores."""
    return "ZXCVBN" if scheme.scored else "ZXCVBN12345"


def faults(scheme: Scheme) -> Iterator[tuple[int | None, str]]:
    """Each fault, with the place in the list of the label that has it."""
    if not 0 < len(scheme.offered) <= MAX_LABELS:
        yield None, f"A scheme needs 1 to {MAX_LABELS} labels, and this has {len(scheme.offered)}."
    taken = dict.fromkeys(map(str.casefold, UNALIGNED_TYPES), "stands for a chunk with no counterpart")
    keys: dict[str, str] = {}
    for place, label in enumerate(scheme.labels):
        # A label may have changed the case of its name, but two labels must differ in more.
        names = {name.casefold(): name for name in (*label.formerly, label.name)}
        for folded, name in names.items():
            if folded in taken:
                yield place, f"The name {quoted(name)} {taken[folded]}. Choose another."
            use = "is taken by" if name == label.name else "is an earlier name of"
            taken[folded] = f"{use} the label {quoted(label.name)}"
        if label.key and not label.merged_into and keys.setdefault(label.key, label.name) != label.name:
            yield place, f"{quoted(label.name)} and {quoted(keys[label.key])} both have the key {label.key}."
        yield from ((place, f"{quoted(label.name)} {cause}.") for cause in _label_faults(label, scheme))
    keys = {}
    for modifier in scheme.modifiers:
        if modifier.name.casefold() in taken:
            yield None, f"The modifier {quoted(modifier.name)} has a name that {taken[modifier.name.casefold()]}."
        taken[modifier.name.casefold()] = "another modifier has"
        if modifier.key and (
            modifier.key not in [*MODIFIER_KEYS] or keys.setdefault(modifier.key, modifier.name) != modifier.name
        ):
            yield None, f"The modifier {quoted(modifier.name)} needs a key of its own from {', '.join(MODIFIER_KEYS)}."
    default = scheme.offered.get(scheme.current(scheme.default))
    if scheme.default and not (default and default.sides.admits(True, True)):
        yield None, f"The default, {quoted(scheme.default)}, is not a label that joins two sides."
    if scheme.noali and not scheme.chunked:
        yield None, "Only a scheme of chunks can have NOALI."


def _label_faults(label: Label, scheme: Scheme) -> Iterator[str]:
    if label.key and not label.merged_into and label.key not in [*label_keys(scheme)]:
        yield f"cannot have the key {quoted(label.key)}. The keys for labels are {', '.join(label_keys(scheme))}"
    if label.colour and label.colour not in COLOURS:
        yield f"cannot be {quoted(label.colour)}. The colours are {', '.join(COLOURS)}"
    if [score for score in _SCORES if score in label.scores] != [*label.scores]:
        yield "needs scores that rise, from 1 to 5"
    counted = len(label.frequencies) == max(1, len(label.scores)) and all(0 <= f <= 1e9 for f in label.frequencies)
    if label.frequencies and not counted:
        yield "needs one frequency for each score, and none below 0"
    if unknown := [name for name in label.starts_from if name not in SEMEVAL_TYPES]:
        yield f"cannot start from {quoted(unknown[0])}. The SemEval types are {', '.join(SEMEVAL_TYPES)}"
    elif label.starts_from and not label.sides.admits(True, True):
        yield "marks one side, so it cannot start from a SemEval type, which joins two"
    if label.merged_into:
        yield from _merger_faults(label, scheme.offered.get(label.merged_into))
    elif label.mirror and scheme.current(label.mirror) not in scheme.offered:
        yield f"has the mirror {quoted(label.mirror)}, which is not a label"
    elif label.mirror in scheme.offered and scheme.current(scheme.offered[label.mirror].mirror) not in ("", label.name):
        yield f"has the mirror {quoted(label.mirror)}, which is the mirror of another label"


def _merger_faults(label: Label, into: Label | None) -> Iterator[str]:
    """A merged label's links must be right as they are under the label that they now count as."""
    if into is None:
        yield f"is merged into {quoted(label.merged_into)}, which is not a label or is merged itself"
        return
    if not set(label.scores) <= set(into.scores) or bool(label.scores) != bool(into.scores):
        yield f"cannot be merged into {quoted(into.name)} until that label allows its scores"
    shapes = (True, True), (True, False), (False, True)
    if any(label.sides.admits(*shape) and not into.sides.admits(*shape) for shape in shapes):
        yield f"cannot be merged into {quoted(into.name)} until that label allows its sides, as {Sides.ANY} does"
