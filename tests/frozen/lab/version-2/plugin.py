"""A plug-in whose hash is in the stored results, so never edit it."""

from itertools import product

PARAMETERS = {"label": "none"}


def fills(task):
    for words in product(*task.words):
        letters = {
            pair
            for cells, word in zip(task.slots, words, strict=True)
            for pair in zip(cells, word, strict=True)
        }
        if len(letters) == len(dict(letters)) and len(set(words)) == len(words):
            yield words
