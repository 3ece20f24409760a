"""Raw text into tokens. No character is changed, and only spacing is dropped, visible or not.

English is split as the task's data is, and any other language at the word boundaries that ICU finds in it.
"""

import re
from functools import lru_cache
from itertools import accumulate, pairwise

_ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|Sr|Jr|St|Mt|Gov|Sen|Rep|Gen|Col|Lt|Sgt|Capt|Rev|Inc|Corp|Co|Ltd|Bros|vs|etc|approx|"
    "Jan|Feb|Mar|Apr|Aug|Sep|Sept|Oct|Nov|Dec|Calif|Colo|Fla|Ill|Ark|Ariz|Conn"
)
_KEEPS_PERIOD = re.compile(rf"(?:{_ABBREVIATIONS}|(?:[A-Za-z]\.)+[A-Za-z]|Ph\.D)\.")
_INITIAL = re.compile(r"[A-Z]\.|No\.")
_EMOJI = r"[\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff][\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]*"
#: What stands alone wherever it is in a word. Commas and colons between digits belong to the number.
_ALWAYS = re.compile(
    rf"([\U0001f1e6-\U0001f1ff]{{2}}|{_EMOJI}(?:\u200d{_EMOJI})*|\.{{2,}}|-{{2,}}|``|''|[!?]+"
    r"""|[…—;"“”„«»()\[\]{}¿¡]|(?<!\d)[,:]|[,:](?!\d))"""
)
_ADDRESS = re.compile(r"""([("“\[]?)((?:https?://|www\.)\S*[\w/=])(\W{0,9})""")
#: No token ends inside one of these. The last keeps a joiner from being a token that no one can see.
_UNBROKEN = re.compile(r"\w(?:-\w)+|\.{2,}|-{2,}|[!?]{2,}|.[\u200c\u200d]+")
#: Thai, Lao, Burmese, Khmer, kana and Han, which put no space between words.
UNSPACED_SCRIPT = re.compile("[\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30ff\u3400-\u9fff]")
_CLITIC = re.compile(r"(?:n['’]t|['’](?:s|re|ve|ll|d|m))$", re.IGNORECASE)
_OPENING = "'‘`$€£¥"
_CLOSING = ".'’%"


#: Characters that no one can see. A joiner is part of the spelling after a letter of Persian, say, or an emoji.
_MARKS = r"\u00ad\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
_INVISIBLE = re.compile(rf"[{_MARKS}]|(?<![^\s!-~{_MARKS}])[\u200c\u200d]+")
_SPACING = re.compile(rf"[{_MARKS}\u200b-\u200d]")


def words_of(text: str) -> list[str]:
    """What stands between spaces, a zero-width one too, without what no one can see."""
    return (text if text.isascii() or text.isprintable() else _INVISIBLE.sub("", text.replace("\u200b", " "))).split()


def letters(text: str) -> str:
    """The text without its spacing, visible or not: what all its tokenisations share."""
    return text.replace(" ", "") if text.isprintable() else "".join(_SPACING.sub("", text).split())


def tokenise(text: str, language: str = "en") -> tuple[str, ...]:
    words = words_of(text)
    if language != "en":
        return tuple(token for word in words for token in _break_word(word, language))
    if not text.isascii() and UNSPACED_SCRIPT.search(text):
        parts = (_break_word(word, "zh") if UNSPACED_SCRIPT.search(word) else _split_word(word) for word in words)
        return tuple(token for part in parts for token in part)
    tokens = words
    if not "".join(words).isalnum():
        tokens = []
        for word in words:
            if word.isalnum():
                tokens.append(word)
            else:
                tokens += _split_word(word)
    if len(tokens) > 1 and len(tokens[-1]) in (2, 3) and _INITIAL.fullmatch(tokens[-1]):
        # "… to terminal A." ends a sentence, and is no initial.
        tokens[-1:] = tokens[-1][:-1], "."
    return tuple(tokens)


@lru_cache(maxsize=8192)
def _break_word(word: str, language: str) -> tuple[str, ...]:
    """A web address stays whole, and so do "bien-aimé" and "...", which ICU takes apart."""
    from icu4py.breakers import WordBreaker  # It takes 18 MB, which English does without.

    if _ADDRESS.fullmatch(word):
        return _split_word(word)
    whole = {place for found in _UNBROKEN.finditer(word) for place in range(found.start() + 1, found.end())}
    # ICU's own offsets count in UTF-16.
    starts = [start for start in accumulate(map(len, WordBreaker(word, language)), initial=0) if start not in whole]
    return tuple(word[start:end] for start, end in pairwise(starts))


@lru_cache(maxsize=8192)
def _split_word(word: str) -> tuple[str, ...]:
    if address := _ADDRESS.fullmatch(word):
        return tuple(filter(None, (address[1], address[2], *_ALWAYS.split(address[3]))))
    # split() puts what it found at the odd places.
    parts = enumerate(_ALWAYS.split(word))
    return tuple(token for place, part in parts for token in ([part] if place % 2 else _peel(part)) if token)


def _peel(word: str) -> list[str]:
    """Take quotes, currency signs, a final period and clitics off the ends."""
    before: list[str] = []
    after: list[str] = []
    while len(word) > 1 and not (_KEEPS_PERIOD.fullmatch(word) or _INITIAL.fullmatch(word) or _CLITIC.match(word)):
        if word[-1] in _CLOSING:
            after.append(word[-1])
            word = word[:-1]
        elif word[0] in _OPENING:
            before.append(word[0])
            word = word[1:]
        elif clitic := _CLITIC.search(word[-3:]):
            after.append(clitic[0])
            word = word[: -len(clitic[0])]
        else:
            break
    return [*before, word, *reversed(after)]
