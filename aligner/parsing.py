"""spaCy's tags, lemmas, dependency trees and word vectors, on a pair's own tokens."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import spacy
from filelock import FileLock
from platformdirs import user_cache_path
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import NumpyOps

from aligner.errors import ModelError
from ists.pairs import Pair

_NAME, _VERSION = "en_core_web_md", "3.8.0"


@dataclass(frozen=True, slots=True)
class ParsedPair:
    """`doc1[i]` is `pair.tokens1[i]`. Parses do not depend on chunks, so `pair` may be replaced by a chunked one."""

    pair: Pair
    doc1: Doc
    doc2: Doc

    def swapped(self) -> "ParsedPair":
        return ParsedPair(self.pair.swapped(), self.doc2, self.doc1)


def ensure_spacy_model() -> Path:
    """The folder of spaCy's English model, which the first call installs in the user's cache folder."""
    release = f"{_NAME}-{_VERSION}"
    if spacy.util.is_package(_NAME) and (installed := spacy.util.get_package_path(_NAME) / release).exists():
        return installed
    folder = user_cache_path("ligature", ensure_exists=True) / release
    if folder.exists():
        return folder
    with FileLock(f"{folder}.lock"), tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        conda = ["micromamba", "create", "-qy", "--no-deps", "--override-channels", "-c", "conda-forge"]
        for command in (
            [*conda, f"spacy-model-{_NAME}={_VERSION}", "-p", f"{scratch}/conda"],
            [sys.executable, "-m", "spacy", "download", "--direct", release, "--no-deps", "--target", f"{scratch}/pip"],
        ):
            if folder.exists() or not shutil.which(command[0]):
                continue
            if subprocess.run(command, stdout=sys.__stderr__, check=False).returncode == 0:
                next(Path(scratch).rglob(f"{_NAME}/{release}")).rename(folder)
    if not folder.exists():
        raise ModelError(f"spaCy's {release} could not be downloaded. Check the network, or install it with pip.")
    return folder


@cache
def load_spacy() -> Language:
    nlp = spacy.load(ensure_spacy_model(), exclude=["ner", "senter"])
    encoder: Any = nlp.get_pipe("tok2vec")
    # NumPy's matrix products are faster than those of the BLIS that spaCy brings.
    for layer in encoder.model.walk():
        layer.ops = NumpyOps(use_blis=False)
    return nlp


def irregular(word: str) -> list[str]:
    """The dictionary forms of an irregular noun or verb, whichever of the two it is here."""
    return [form for table in _exceptions() for form in table.get(word, ())]


@cache
def _exceptions() -> list[Mapping[str, list[str]]]:
    lemmatizer: Any = load_spacy().get_pipe("lemmatizer")
    return [lemmatizer.lookups.get_table("lemma_exc")[tag] for tag in ("noun", "verb")]


def parse(pairs: Sequence[Pair]) -> list[ParsedPair]:
    """A sentence that occurs more than once is parsed once, and its `Doc` is shared."""
    nlp = load_spacy()
    sentences = list(dict.fromkeys(tokens for pair in pairs for tokens in (pair.tokens1, pair.tokens2)))
    # Without these marks the parser may cut a headline into several trees.
    unparsed = (
        Doc(nlp.vocab, words=list(tokens), sent_starts=[i == 0 for i in range(len(tokens))]) for tokens in sentences
    )
    docs = dict(zip(sentences, nlp.pipe(unparsed, batch_size=128), strict=True))
    return [ParsedPair(pair, docs[pair.tokens1], docs[pair.tokens2]) for pair in pairs]
