"""Train the shipped multilingual model from English gold alone, in about twenty minutes on one core.

    python -m benchmarks.multilingual FOLDER

Word links are learnt from MTRef. Chunks, their links and their types are learnt from the SemEval train sets.
`benchmarks.words --dev --model FOLDER` scores the result.
"""

import argparse
import random
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import torch

from aligner.encoder.hub import Pretrained
from aligner.encoder.multilingual import MULTILINGUAL_ENCODER, MultilingualEncoder
from aligner.folders import new_folder
from aligner.labelling.features import link_features
from aligner.labelling.head import LabelHead, fitted
from aligner.labelling.suggesting import offsets_for
from aligner.loop import Schedule
from aligner.multilingual.features import word_vectors
from aligner.multilingual.model import TYPES, read, save_network, shared_encoder
from aligner.multilingual.network import Network, Shape
from aligner.multilingual.training import Lesson, lessons_from, teach, teach_tagger
from aligner.options import Options, Progress
from benchmarks.multilingual_pairs import Dictionary, abridged, agglutinated, copied, dictionaries, translated
from benchmarks.quality_data import TRAIN_SETS, official
from benchmarks.words_data import MTREF_DEV_TRAINED, WORDS, mtref
from ists.link_rules import regularised
from ists.links import Link
from ists.pairs import Pair
from ists.scheme_files import SEMEVAL
from ists.suggestions import SuggestedLink

WORD_SCHEDULE = Schedule(epochs=2, rate=4e-3, weight_decay=0.05)
CHUNK_SCHEDULE = Schedule(epochs=3, rate=2e-3, weight_decay=0.05)
_AGGLUTINATED, _ABRIDGED, _SHORTEST = 0.3, 900, 8


def word_lessons(encoder: MultilingualEncoder, books: Sequence[Dictionary], dice: random.Random) -> list[Lesson]:
    loose, sure = mtref("train"), mtref("dev")[:MTREF_DEV_TRAINED]

    def varied(pairs: Sequence[Pair], times: int) -> list[Pair]:
        turned = [translated(pair, dice.choice(books), dice) for pair in [*pairs] * times]
        return [agglutinated(pair, dice) if dice.random() < _AGGLUTINATED else pair for pair in pairs] + turned

    def simplified(number: int) -> Pair:
        pair = copied(dice.choice(loose)) if number % 3 else dice.choice(sure)
        for _ in range(dice.randint(1, 2)):
            pair = abridged(pair, dice.choice(loose), dice).swapped() if len(pair.tokens2) >= _SHORTEST else pair
        return pair

    options = Options(scheme=WORDS, progress=_show)
    lessons = [each._replace(loose=True) for each in lessons_from(encoder, varied(loose, 1), options)]
    return lessons + lessons_from(encoder, [*varied(sure, 3), *sure, *map(simplified, range(_ABRIDGED))], options)


def type_head(encoder: MultilingualEncoder, pairs: Sequence[Pair]) -> LabelHead:
    features: list[torch.Tensor] = []
    links: list[Link] = []
    for pair in (regularised(pair, SEMEVAL) for pair in pairs):
        if pair.links:
            features.append(link_features(pair, pair.links, word_vectors(*read(encoder, [pair])[0])))
            links += pair.links
    offsets = offsets_for([SuggestedLink(replace(link, type=""), 1) for link in links], SEMEVAL)
    return fitted(torch.cat(features), offsets, [link.type for link in links], [link.score for link in links], SEMEVAL)


def _show(progress: Progress) -> None:
    if progress.step == progress.steps or progress.step % 500 == 0:
        print(progress, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder, dice, options = parser.parse_args().folder, random.Random(0), Options(progress=_show)
    torch.manual_seed(0)
    pretrained = Pretrained.named(MULTILINGUAL_ENCODER)
    encoder = shared_encoder(pretrained)
    semeval = [pair for name in TRAIN_SETS for pair in official(name)]
    books = dictionaries(encoder, [*mtref("train"), *mtref("dev")[:MTREF_DEV_TRAINED], *semeval])
    network = Network(encoder.width, Shape())
    with new_folder(folder) as draft:
        semeval += [translated(pair, dice.choice(books), dice) for pair in semeval]
        type_head(encoder, semeval).save(draft, TYPES)
        teach(network.scorers(WORDS), word_lessons(encoder, books, dice), WORD_SCHEDULE, options)
        network.chunks.load_state_dict(network.words[0].state_dict())
        lessons = lessons_from(encoder, semeval, options)
        teach(network.scorers(SEMEVAL), lessons, CHUNK_SCHEDULE, options)
        teach_tagger(network.tagger, lessons, replace(CHUNK_SCHEDULE, epochs=6), options)
        trained_on = {"words": "MTRef train, and 600 pairs of its dev set", "chunks": "SemEval-2016 Task 2 train"}
        schedules = {"words": asdict(WORD_SCHEDULE), "chunks": asdict(CHUNK_SCHEDULE)}
        save_network(network, pretrained, draft, schedules=schedules, seed=0, trained_on=trained_on)
    print(f"Wrote {folder}")


if __name__ == "__main__":
    main()
