"""Pairs that no one has annotated, for a model to label and another to learn from.

The official train sets do not ship, so a model that learns a new domain cannot replay them. It rehearses its old
answers on made-up captions and headlines instead.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

from aligner.lexical import FUNCTION_WORDS
from ists.chunks import Chunks
from ists.pairs import MAX_TOKENS, Pair

Chunk = tuple[str, ...]
Sentence = tuple[Chunk, ...]

#: A sentence gives way to one of this many that are most like it.
_NEIGHBOURS = 8
#: How often a sentence does so, and how often a chunk is replaced by one that shares a word with it, or is dropped.
_EXCHANGED, _REPLACED, _DROPPED = 0.35, 0.15, 0.05
#: Few pairs allow few new ones, so drawing stops after this many tries for each that is wanted.
_TRIES = 5

# A template is a list of chunks. In a chunk, `|` parts the slots and `,` a slot's choices.
# `?` marks a slot that may be left out or, at the start of any chunk but the first, a whole chunk.
_COLOUR = "?black,white,brown,red,blue,yellow,green,grey,black and white"
_SIZE = "?small,large,little,young,old,big,long,tall"
_PLACE = (
    "in,on,near,by,in front of,next to|a,the|?grassy,snowy,wooden,busy,dirt,green,city,sunny,stone"
    "|field,road,street,beach,yard,fence,building,hill,lake,park,bridge,station,house,forest"
)
_COUNTRY = "Syria,Egypt,Iran,China,Russia,Kenya,Iraq,Pakistan,France,India,Mexico,Turkey,Cairo,Moscow,Kabul,Texas"
_TEMPLATES = (
    (
        f"A,The|{_SIZE}|{_COLOUR}|dog,cat,horse,cow,sheep,bird,puppy,animal,kitten,goat",
        "is standing,standing,runs,running,sitting,lying,grazing,jumps,is walking,looking,plays",
        _PLACE,
        f"?with|a|{_COLOUR}|ball,stick,collar,toy,tag",
        "?.",
    ),
    (
        f"?Two,Three,Some,Four,Several|{_SIZE}|men,women,people,girls,boys,children,cyclists,friends",
        f"?in,wearing|{_COLOUR}|shirts,jackets,hats,dresses,helmets",
        "are sitting,sitting,pose,standing,smiling,riding,walk,eating,are playing",
        _PLACE,
        "?.",
    ),
    (
        f"A,The|{_SIZE}|{_COLOUR}|?passenger,school,sports,cargo|bus,train,car,boat,plane,truck,motorcycle,ship",
        "?parked,driving,is moving,stopped,travelling,sits",
        _PLACE,
        "?in the background,at night,at sunset,in the distance,on a cloudy day",
        "?.",
    ),
    (
        f"A,The|{_SIZE}|?living,dining,dark,empty|room,kitchen,office,bedroom",
        f"with|a|{_COLOUR}|?leather,wooden,glass|sofa,table,couch,chair,desk,television,computer,lamp",
        f"?on,beside,under|a,the|{_COLOUR}|floor,rug,window,wall,shelf",
        "?.",
    ),
    (
        "?At least,Over|3,5,12,20,Two,Six,Dozens|?people,soldiers,police,workers,civilians,militants",
        "killed,dead,injured,wounded,die,missing,arrested",
        f"in,after|?{_COUNTRY}|?suicide,bus,car,drone,deadly|attack,crash,blast,bombing,fire,clashes,floods,quake",
        f"?in|?northern,southern,eastern|{_COUNTRY}",
    ),
    (
        "?French,Israeli,US,Chinese,Egyptian,UN,Former,Top|president,court,minister,leader,army,rebels,PM,police",
        "rejects,backs,approves,calls for,to discuss,warns of,delays,announces,condemns,wins,ends",
        "new,nuclear,peace,military,early,trade|talks,deal,sanctions,election,plan,law,vote,strikes,aid,ban",
        f"?in,with,on,over|{_COUNTRY}",
        "?amid protests,on Monday,after vote,next year,despite warning",
    ),
    (
        f"?{_COUNTRY},Asian,European|stocks,shares,prices,exports,markets,oil prices",
        "rise,fall,close higher,close lower,open lower,drop,climb",
        "?2 percent,0.5 pct,sharply,slightly",
        "?on Tuesday,on Friday,in May,in June,in early trade",
    ),
)
#: How often the second sentence draws a slot again, and how often a sentence drops an optional chunk.
_REDRAWN, _LEFT_OUT = 0.4, 0.3


def recombined(pairs: Sequence[Pair], count: int, seed: int) -> list[Pair]:
    """Up to `count` chunked pairs that differ from each other and from `pairs`, which must be chunked."""
    given = [_sentences(pair) for pair in pairs]
    sentences = sorted({sentence for both in given for sentence in both})
    neighbours = _neighbours(sentences)
    chunks_with = defaultdict(list)
    for chunk in sorted({chunk for sentence in sentences for chunk in sentence}):
        for word in _words(chunk):
            chunks_with[word].append(chunk)
    dice = random.Random(seed)

    def varied(sentence: Sentence) -> Sentence:
        if dice.random() < _EXCHANGED:
            return dice.choice(neighbours[sentence])
        kept = [chunk for chunk in sentence if dice.random() > _DROPPED] or sentence
        return tuple(dice.choice(chunks_with[dice.choice(_words(c))]) if dice.random() < _REPLACED else c for c in kept)

    seen, made = set(map(frozenset, given)), list[Pair]()
    for _ in range(_TRIES * count):
        one, other = map(varied, dice.choice(given))
        fits = all(sum(map(len, sentence)) <= MAX_TOKENS for sentence in (one, other))
        if fits and one != other and (both := frozenset((one, other))) not in seen:
            seen.add(both)
            made.append(pair_of(one, other))
        if len(made) == count:
            break
    return made


def pair_of(*sentences: Sequence[Sequence[str]]) -> Pair:
    """The pair whose two sentences have these chunks."""
    tokens1, tokens2 = (tuple(word for chunk in sentence for word in chunk) for sentence in sentences)
    chunks1, chunks2 = ((0, *accumulate(map(len, sentence[:-1]))) for sentence in sentences)
    return Pair(None, tokens1, tokens2, chunks1, chunks2)


def joined(pairs: Sequence[Pair]) -> Pair:
    """One long pair from several chunked ones, with their links if they all have them."""
    sentences = [_sentences(pair) for pair in pairs]
    long = pair_of(*([chunk for both in sentences for chunk in both[side]] for side in (0, 1)))
    if any(pair.links is None for pair in pairs):
        return long
    starts1 = accumulate((len(pair.tokens1) for pair in pairs), initial=0)
    starts2 = accumulate((len(pair.tokens2) for pair in pairs), initial=0)
    links = (
        replace(link, source=tuple(i + start1 for i in link.source), target=tuple(j + start2 for j in link.target))
        for pair, start1, start2 in zip(pairs, starts1, starts2, strict=False)
        for link in pair.links or ()
    )
    return replace(long, links=tuple(links))


def made_up_pairs(count: int, seed: int) -> list[Pair]:
    dice = random.Random(seed)
    return [_pair(_TEMPLATES[number % len(_TEMPLATES)], dice) for number in range(count)]


def rechunked(pairs: Sequence[Pair], seed: int) -> list[Pair]:
    """The pairs with about one boundary in six removed, and a few added. Their links stay as they are."""
    coin = random.Random(seed)

    def disturbed(chunks: Chunks | None, length: int) -> Chunks:
        return (0, *(i for i in range(1, length) if coin.random() < (0.85 if i in (chunks or ()) else 0.1)))

    return [
        replace(p, chunks1=disturbed(p.chunks1, len(p.tokens1)), chunks2=disturbed(p.chunks2, len(p.tokens2)))
        for p in pairs
    ]


def _sentences(pair: Pair) -> list[Sentence]:
    sides = (pair.tokens1, pair.spans1), (pair.tokens2, pair.spans2)
    return [tuple(tokens[span.start : span.stop] for span in spans) for tokens, spans in sides]


def _words(chunk: Chunk) -> list[str]:
    """Its content words or, with none, all of them."""
    words = [word.lower() for word in chunk]
    return [word for word in words if word not in FUNCTION_WORDS and word[0].isalnum()] or words


def _neighbours(sentences: Sequence[Sentence]) -> dict[Sentence, list[Sentence]]:
    vectors = TfidfVectorizer(analyzer=lambda sentence: _words(sum(sentence, ()))).fit_transform(sentences)
    search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS + 1, len(sentences)), metric="cosine").fit(vectors)
    nearest = search.kneighbors(vectors, return_distance=False)
    return {sentence: [sentences[i] for i in row] for sentence, row in zip(sentences, nearest, strict=True)}


def _pair(template: tuple[str, ...], dice: random.Random) -> Pair:
    def draw(slot: str) -> str:
        return "" if slot.startswith("?") and dice.random() < 0.5 else dice.choice(slot.lstrip("?").split(","))

    sentences: tuple[list[list[str]], list[list[str]]] = ([], [])
    for number, chunk in enumerate(template):
        optional = number > 0 and chunk.startswith("?")
        slots = (chunk[1:] if optional else chunk).split("|")
        first = [draw(slot) for slot in slots]
        second = [draw(slot) if dice.random() < _REDRAWN else word for slot, word in zip(slots, first, strict=True)]
        for sentence, words in zip(sentences, (first, second), strict=True):
            if not optional or dice.random() > _LEFT_OUT:
                sentence.append(" ".join(words).split())
    return pair_of(*sentences)
