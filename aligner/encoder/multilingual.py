"""A frozen multilingual BERT that reads each sentence alone and as it is written, capitals included."""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from aligner.batches import runs
from aligner.device import device, keep_freed_memory, release_freed_memory
from aligner.encoder import int8
from aligner.encoder.adapted import PIECES_A_PASS, load_tokenizer, load_transformer
from aligner.encoder.hub import Pretrained
from aligner.errors import ModelError

MULTILINGUAL_ENCODER = "sentence-transformers/LaBSE"
#: oneDNN compiles a kernel for each new shape, so the number of pieces in a pass is rounded up to this.
_PIECES_STEP = 32
#: These show how large the encoder's activations get.
_SAMPLES = (
    "The ferry , which left at 9:15 , didn't reach Oslo until Tuesday .",
    "¿ Por qué cerraron las dos panaderías del barrio ?",
    "Вчера соседи починили старый мост через реку .",
    "港口 今天 因为 大雾 关闭 了 三 个 小时 。",
    "وصل القطار إلى المحطة قبل الفجر",
    "किसान ने खेत में गेहूँ बोया ।",
)


class Reading(NamedTuple):
    """One sentence: its pieces' vectors (layers, pieces, width), and the word (pieces,) that each is part of."""

    pieces: Tensor
    owners: Tensor

    @property
    def length(self) -> int:
        return int(self.owners[-1]) + 1

    def words(self) -> Tensor:
        """(layers, words, width): the mean of each word's pieces."""
        members = nn.functional.one_hot(self.owners).T.float()
        return members / members.sum(1, keepdim=True) @ self.pieces


class MultilingualEncoder:
    """It gives the states after each of `layers`, where 0 is the embeddings, and runs no layer past the last."""

    def __init__(self, pretrained: Pretrained, layers: Sequence[int]) -> None:
        self.layers, self.tokenizer = layers, load_tokenizer(pretrained)
        self.model: Any = load_transformer(pretrained, max(layers)).requires_grad_(False).eval()
        if self.model.config.model_type != "bert":
            raise ModelError(f"A multilingual model needs a BERT encoder, and {pretrained.name} is not one.")
        self.width: int = self.model.config.hidden_size
        # The word embeddings are most of the file, and stay on disk but for the rows in use.
        self.model.encoder.to(device())
        keep_freed_memory()
        if int8.is_supported():
            int8.quantise(self.model.encoder, lambda: self.read([sample.split() for sample in _SAMPLES]))
        release_freed_memory()

    @torch.no_grad()
    def read(self, sentences: Sequence[Sequence[str]]) -> list[Reading]:
        cut = [self._pieces(tokens) for tokens in sentences]
        readings = {}
        for places in runs(range(len(cut)), lambda place: len(cut[place][0]), PIECES_A_PASS[device().type]):
            for place, states in zip(places, self._states([cut[place][0] for place in places]), strict=True):
                readings[place] = Reading(states[:, 1:-1], torch.tensor(cut[place][1], device=device()))
        return [readings[place] for place in range(len(cut))]

    def _pieces(self, tokens: Sequence[str]) -> tuple[list[int], list[int]]:
        """The ids, with a separator at each end, and the word of each one between those.

        Where there are more than the encoder has positions for, the longest words lose their last pieces.
        """
        encoding = self.tokenizer.encode(list(tokens), is_pretokenized=True)
        words: list[list[int]] = [[] for _ in tokens]
        for piece, word in zip(encoding.ids[1:-1], encoding.word_ids[1:-1], strict=True):
            words[word or 0].append(piece)
        # A word of only invisible characters would have no piece, and so no vector.
        words = [pieces or [self.tokenizer.token_to_id("_") or 0] for pieces in words]
        while sum(map(len, words)) > self.model.config.max_position_embeddings - 2:
            max(words, key=len).pop()
        ids = [encoding.ids[0], *(piece for pieces in words for piece in pieces), encoding.ids[-1]]
        return ids, [word for word, pieces in enumerate(words) for _ in pieces]

    def _states(self, sentences: Sequence[list[int]]) -> Sequence[Tensor]:
        """Sentences lie end to end with no padding, and only attention takes them apart."""
        lengths = [len(ids) for ids in sentences]
        spare = [0] * (-sum(lengths) % _PIECES_STEP)
        ids = torch.tensor([[piece for ids in (*sentences, spare) for piece in ids]])
        positions = torch.tensor([[place for ids in (*sentences, spare) for place in range(len(ids))]])
        first = self.model.embeddings(ids, token_type_ids=torch.zeros_like(ids), position_ids=positions)[0].to(device())
        blocks = [(len(list(run)), length) for length, run in groupby([*lengths, len(spare)]) if length]
        states = [*accumulate(self.model.encoder.layer, lambda x, layer: _layer(layer, x, blocks), initial=first)]
        return list(torch.stack([states[layer] for layer in self.layers])[:, : sum(lengths)].split(lengths, dim=1))


def _layer(layer: Any, states: Tensor, blocks: Sequence[tuple[int, int]]) -> Tensor:
    """Each block is so many sentences of one length."""
    attention, sizes = layer.attention.self, [rows * length for rows, length in blocks]
    parts = (project(states).split(sizes) for project in (attention.query, attention.key, attention.value))
    contexts = []
    for block, *three in zip(blocks, *parts, strict=True):
        query, key, value = (part.view(*block, attention.num_attention_heads, -1).transpose(1, 2) for part in three)
        contexts.append(scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2).flatten(0, 1))
    attended = layer.attention.output(torch.cat(contexts), states)
    output: Tensor = layer.output(layer.intermediate(attended), attended)
    return output
