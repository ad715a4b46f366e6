"""English endings, put on and taken off. Words are in capitals."""

import re
from collections.abc import Container, Iterator, Mapping, Sequence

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
    "SHELF": "SHELVES",
    "HERO": "HEROES",
    "POTATO": "POTATOES",
    "TOMATO": "TOMATOES",
}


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


def conjugate(
    phrase: str, irregular: Mapping[str, Sequence[str]], known: Container[str]
) -> Iterator[str]:
    """The other forms of a phrase that starts with its verb, as far as they are `known` words."""
    verb, space, rest = phrase.partition(" ")
    listed = [form for form in irregular.get(verb, ()) if form in known]
    stem = verb.removesuffix("E")
    regular = {
        "S": verb + "ES" if verb.endswith("O") and verb + "ES" in known else with_s(verb),
        "ING": verb + "ING" if verb.endswith(("EE", "YE", "OE")) else stem + "ING",
        "ED": stem + "ED",
    }
    for form in listed:
        regular.pop("ING" if form.endswith("ING") else "S" if form.endswith("S") else "ED", None)
    # These are their own past tense, or have one that another verb would claim (PUTTED).
    if verb in ("CAST", "COST", "CUT", "HIT", "HURT", "LET", "PUT", "READ", "SET", "SHUT"):
        regular.pop("ED", None)
    return (form + space + rest for form in [*listed, *regular.values()] if form in known)
