"""Made-up captions and headlines, on which a model that learns a new domain rehearses its old answers.

The official train sets do not ship, so they cannot be replayed. These pairs have no gold: the model labels
them itself before it changes.
"""

import random

from aligner.default.recombining import pair_of
from ists.pairs import Pair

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
_REDRAWN, _DROPPED = 0.4, 0.3


def made_up_pairs(count: int, seed: int) -> list[Pair]:
    dice = random.Random(seed)
    return [_pair(_TEMPLATES[number % len(_TEMPLATES)], dice) for number in range(count)]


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
            if not optional or dice.random() > _DROPPED:
                sentence.append(" ".join(words).split())
    return pair_of(*sentences)
