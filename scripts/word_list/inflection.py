"""English endings, put on and taken off. Words are in capitals."""

import re
from collections.abc import Iterator

_IRREGULAR_PLURALS = {
    "MAN": "MEN",
    "CHILD": "CHILDREN",
    "FOOT": "FEET",
    "TOOTH": "TEETH",
    "MOUSE": "MICE",
    "KNIFE": "KNIVES",
    "WIFE": "WIVES",
    "LEAF": "LEAVES",
    "LOAF": "LOAVES",
    "WOLF": "WOLVES",
    "THIEF": "THIEVES",
    "SELF": "SELVES",
    "GOOSE": "GEESE",
    "SHELF": "SHELVES",
    "HERO": "HEROES",
    "POTATO": "POTATOES",
    "TOMATO": "TOMATOES",
}
# Each irregular verb, its past tense, and any past participle that makes good entries.
_IRREGULAR_VERBS = """
    BEAR/BORE BEAT/BEAT/BEATEN BEND/BENT BET/BET BID/BID BITE/BIT/BITTEN BLOW/BLEW/BLOWN
    BREAK/BROKE/BROKEN BRING/BROUGHT BUILD/BUILT BURST/BURST BUY/BOUGHT CAST/CAST CATCH/CAUGHT
    CLING/CLUNG COME/CAME CREEP/CREPT CUT/CUT DEAL/DEALT DIG/DUG DIVE/DOVE DO/DID/DONE
    DRAW/DREW/DRAWN DRINK/DRANK DRIVE/DROVE/DRIVEN DWELL/DWELT EAT/ATE/EATEN FALL/FELL/FALLEN
    FEED/FED FEEL/FELT FIGHT/FOUGHT FIND/FOUND FLY/FLEW/FLOWN FREEZE/FROZE/FROZEN GET/GOT
    GIVE/GAVE/GIVEN GO/WENT/GONE GRIND/GROUND GROW/GREW/GROWN HANG/HUNG HAVE/HAD HEAR/HEARD
    HIDE/HID/HIDDEN HIT/HIT HOLD/HELD KEEP/KEPT KNEEL/KNELT KNOW/KNEW LAY/LAID LEAD/LED
    LEAP/LEAPT LEAVE/LEFT LEND/LENT LET/LET LIE/LAY LIGHT/LIT LOSE/LOST MAKE/MADE MEET/MET
    PARTAKE/PARTOOK PAY/PAID PUT/PUT READ/READ RIDE/RODE/RIDDEN RING/RANG/RUNG RISE/ROSE/RISEN
    RUN/RAN SAY/SAID SEE/SAW/SEEN SEEK/SOUGHT SELL/SOLD SEND/SENT SET/SET SEW/SEWED/SEWN
    SHAKE/SHOOK/SHAKEN SHED/SHED SHINE/SHONE SHOOT/SHOT SHOW/SHOWED/SHOWN SHUT/SHUT SING/SANG
    SINK/SANK/SUNK SIT/SAT SLEEP/SLEPT SLIDE/SLID SPEAK/SPOKE/SPOKEN SPEED/SPED SPEND/SPENT
    SPIN/SPUN SPIT/SPAT SPLIT/SPLIT SPREAD/SPREAD SPRING/SPRANG STAND/STOOD STEAL/STOLE
    STICK/STUCK STINK/STANK STRIKE/STRUCK STRING/STRUNG SWEAR/SWORE/SWORN SWEEP/SWEPT
    SWING/SWUNG TAKE/TOOK/TAKEN TEAR/TORE/TORN TELL/TOLD THINK/THOUGHT THROW/THREW/THROWN
    TREAD/TROD WAKE/WOKE WEAR/WORE/WORN WEEP/WEPT WIN/WON WIND/WOUND WRING/WRUNG
    WRITE/WROTE/WRITTEN
"""
_PASTS = {verb: forms for verb, *forms in (line.split("/") for line in _IRREGULAR_VERBS.split())}
_PARTICLES = {"APART", "AT", "AWAY", "BY", "DOWN", "IN", "OFF", "ON", "OUT", "OVER", "TO", "UP"}


def with_s(word: str) -> str:
    if word.endswith(("S", "X", "Z", "CH", "SH")):
        return word + "ES"
    if re.search("[^AEIOU ]Y$", word):
        return word[:-1] + "IES"
    return word + "S"


def plural(noun: str) -> str:
    for singular, irregular in _IRREGULAR_PLURALS.items():
        if noun.endswith(singular):
            return noun.removesuffix(singular) + irregular
    return with_s(noun)


def stems(word: str, ending: str) -> Iterator[str]:
    """What the word might be without the ending: BAKE of BAKED, TRY of TRIES, RUN of RUNNER."""
    stem = word.removesuffix(ending)
    if stem == word or len(stem) < 2:
        return
    yield stem
    if ending[0] in "EI":
        yield stem + "E"
        if stem[-1] == stem[-2]:
            yield stem[:-1]
    if stem[-1] == "I":
        yield stem[:-1] + "Y"


def conjugate(phrase: str) -> Iterator[str]:
    """The other forms of a phrase that starts with its verb."""
    verb, space, rest = phrase.partition(" ")
    doubles = re.fullmatch("[^AEIOU]*[AEIOU][^AEIOUWXY]|EXCEL|REFER", verb)
    stem = verb + verb[-1] if doubles else verb.removesuffix("E")
    past, *participle = _PASTS.get(verb, [re.sub("(?<=[^AEIOU])Y$", "I", stem) + "ED"])
    forms = [
        {"DO": "DOES", "GO": "GOES", "HAVE": "HAS"}.get(verb, with_s(verb)),
        verb + "ING" if verb.endswith(("EE", "OE")) else re.sub("I$", "Y", stem) + "ING",
        past,
        # TAKEN IN stands alone as an entry; TAKEN A NAP does not.
        *(participle if rest in _PARTICLES else ()),
    ]
    return (form + space + rest for form in forms if form != verb)
