"""A pretrained encoder with LoRA adapters that reads both sentences together and gives a vector for each word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import torch
from numpy.typing import NDArray
from peft import LoraConfig, get_peft_model
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoModel
from transformers.utils import logging

from aligner.device import device, fast_bf16, mixed_precision
from aligner.encoder import deberta
from aligner.encoder.hub import Pretrained
from aligner.errors import PairTooLong
from ists.pairs import Pair

DEFAULT_ENCODER = "cross-encoder/nli-deberta-v3-base"
#: The most word pieces in a pair, for an encoder whose relative positions set no limit of their own.
MAX_PIECES = 2048
#: Each word can carry one of this many marks, such as "starts a chunk", which the encoder learns to read.
MARKS = 8
#: Prediction pads a pair to a multiple of _STEP pieces, and runs about _PIECES_A_PASS pieces at a time.
_STEP, _PIECES_A_PASS = 4, {"cpu": 256, "cuda": 4096}
#: The linear layers of a transformer block, as BERT, RoBERTa, DeBERTa, MPNet and DistilBERT name them.
_LINEAR = r"query|key|value|_proj|dense|\.[qkvo]|_lin|lin[12]"
#: The frozen table of word embeddings is half of an encoder, so the aligner and the chunker share it.
_TABLES: WeakValueDictionary[str, nn.Module] = WeakValueDictionary()


@dataclass(frozen=True, slots=True)
class Pieces:
    """A pair as word pieces. `words` numbers the words of both sentences in one run, with -1 at separators."""

    ids: NDArray[np.int64]
    segments: NDArray[np.int64]
    words: NDArray[np.int64]
    marks: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.ids)


def load_transformer(pretrained: Pretrained) -> Any:
    """The bare encoder, without the report that its classification head goes unused."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    return AutoModel.from_pretrained(pretrained.folder(), dtype=torch.float32, use_safetensors=True)


class Encoder(nn.Module):
    def __init__(self, pretrained: Pretrained, rank: int) -> None:
        super().__init__()
        adapters = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=r".*layer\.\d+\..*(" + _LINEAR + ")")
        self.adapted: Any = get_peft_model(load_transformer(pretrained), adapters)
        self.adapted.set_input_embeddings(_TABLES.setdefault(pretrained.sha256, self.adapted.get_input_embeddings()))
        config = self.adapted.config
        self.width: int = config.hidden_size
        self.depth: int = config.num_hidden_layers
        self.is_deberta = deberta.is_supported(config)
        self.max_pieces = MAX_PIECES if self.is_deberta else config.max_position_embeddings - 2
        self.marks = nn.Parameter(torch.zeros(MARKS, self.width))
        self.layer_mix = nn.Parameter(torch.zeros(self.depth))
        self.tokenizer = Tokenizer.from_file(str(pretrained.folder() / "tokenizer.json"))
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        # "[SEP]" in a user's sentence is text, not a separator.
        self.tokenizer.encode_special_tokens = True
        self._readable = lru_cache(maxsize=50_000)(self._readable_form)

    def pieces(self, pair: Pair, marks: Sequence[int], *, keep_case: bool = False) -> Pieces:
        """Cut a pair into pieces. `marks` has one entry for each word of both sentences."""
        sentences = [
            [self._readable(token if keep_case else token.lower()) for token in tokens]
            for tokens in (pair.tokens1, pair.tokens2)
        ]
        encoding = self.tokenizer.encode(sentences[0], sentences[1], is_pretokenized=True)
        if len(encoding) > self.max_pieces:
            raise PairTooLong(pair.id, f"it has {len(encoding)} word pieces, and the encoder reads {self.max_pieces}")
        places = zip(encoding.word_ids, encoding.sequence_ids, strict=True)
        words = np.array([-1 if word is None else word + bool(second) * len(pair.tokens1) for word, second in places])
        return Pieces(np.array(encoding.ids), np.array(encoding.type_ids), words, np.array([*marks, 0])[words])

    def _readable_form(self, word: str) -> str:
        """A word of only invisible characters would have no piece, and so no vector."""
        return word if self.tokenizer.encode(word, add_special_tokens=False).ids else "_"

    def forward(self, batch: Sequence[Pieces], length: int | None = None) -> Tensor:
        """Word vectors (batch, words of both sentences, width): the mean of a word's pieces, over a mix of layers."""
        table = np.zeros((5, len(batch), length or max(map(len, batch))), dtype=np.int64)
        table[2] = -1
        for row, pieces in enumerate(batch):
            table[:4, row, : len(pieces)] = pieces.ids, pieces.segments, pieces.words, pieces.marks
            table[4, row, : len(pieces)] = 1
        ids, segments, words, marks, mask = torch.from_numpy(table).to(device())
        model = self.adapted.get_base_model()
        embedded = model.get_input_embeddings()(ids) + 0.1 * nn.functional.embedding(marks, self.marks)
        with mixed_precision():
            if self.is_deberta:
                states = deberta.hidden_states(model, embedded, mask.bool())
            else:
                extra = {"token_type_ids": segments} if getattr(model.config, "type_vocab_size", 0) > 1 else {}
                states = model(inputs_embeds=embedded, attention_mask=mask, output_hidden_states=True, **extra)
                states = states.hidden_states
        layers = nn.functional.layer_norm(torch.stack(states[1:]).float(), (self.width,))
        mixed = (layers * (10 * self.layer_mix).softmax(0)[:, None, None, None]).sum(0)
        members = (words[:, None, :] == torch.arange(int(table[2].max()) + 1, device=device())[:, None]).float()
        vectors: Tensor = members @ mixed / members.sum(2, keepdim=True).clamp(min=1)
        return vectors

    def passes(self, pairs: Sequence[Pieces]) -> Iterator[tuple[list[int], Tensor]]:
        """For prediction: some pairs' places in `pairs` and their word vectors, until all are done.

        In bfloat16 the shape of a matrix product decides its rounding, enough to tip a close link. So the
        shape that a pair runs in depends on its own length alone, and a short pass is filled with copies.
        """
        by_length = defaultdict(list)
        for place, pieces in enumerate(pairs):
            by_length[min(len(pieces) + -len(pieces) % _STEP, self.max_pieces)].append(place)
        for length, places in by_length.items():
            rows = max(1, _PIECES_A_PASS[device().type] // length)
            for start in range(0, len(places), rows):
                some = places[start : start + rows]
                filled = some + some[:1] * (rows - len(some) if fast_bf16() else 0)
                yield some, self([pairs[place] for place in filled], length)[: len(some)]

    def freeze(self) -> None:
        """Fold the adapters into the encoder, which is then faster and can no longer be trained or saved."""
        self.adapted.merge_and_unload()
        if fast_bf16():
            for module in self.adapted.modules():
                if isinstance(module, nn.Linear):
                    module.to(torch.bfloat16)
