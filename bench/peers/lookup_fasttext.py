"""The reference fastText behind FastAPI, serving the model that MODEL names."""

import os
import random
import time

import fasttext
import numpy as np
from fastapi import Response
from lookup_app import json_reply, lookup_app

started = time.perf_counter()
model = fasttext.load_model(os.environ["MODEL"])
load_seconds = time.perf_counter() - started

# Filling one vector in place is quicker than get_word_vector, which makes a new one each time.
scratch = fasttext.FastText.fasttext.Vector(model.get_dimension())
values = np.asarray(scratch)


def vector_of(word: str) -> np.ndarray:
    model.f.getWordVector(scratch, word)
    return values


def matrix_of(words: list[str]) -> np.ndarray:
    matrix = np.empty((len(words), len(values)), dtype=np.float32)
    for row, word in enumerate(words):
        matrix[row] = vector_of(word)
    return matrix


app = lookup_app(vector_of, matrix_of)


@app.get("/v1/neighbors")
async def neighbors(word: str) -> Response:
    found = model.get_nearest_neighbors(word)
    return json_reply({"neighbors": [{"word": other, "similarity": score} for score, other in found]})


@app.get("/about")
async def about(count: int) -> Response:
    """The load time, words drawn evenly from the whole vocabulary, and unknown words made by suffixing them."""
    known = random.Random(0).sample(model.f.getVocab("strict")[0], count)
    unknown = [word for word in (f"{stem}ların" for stem in known) if model.get_word_id(word) < 0]
    return json_reply({"loadSeconds": load_seconds, "known": known, "unknown": unknown})
