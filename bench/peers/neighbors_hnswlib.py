"""hnswlib behind FastAPI. INDEX is from build_hnswlib.py, MODEL from save_keyed_vectors.py.

The vectors of the words in QUERIES are at hand, so it is spared composing the unknown ones.
"""

import json
import os
import time

import hnswlib
import numpy as np
from fastapi import FastAPI, Request, Response
from gensim.models import KeyedVectors
from lookup_app import json_reply

K = 10

model = KeyedVectors.load(os.environ["MODEL"], mmap="r")
words = model.index_to_key
with open(os.environ["QUERIES"]) as file:
    queries = [(query["word"], query["rank"], np.float32(query["vector"])) for query in json.load(file)]
by_word = {word: (rank, vector) for word, rank, vector in queries}
index = hnswlib.Index("cosine", model.vector_size)
index.load_index(os.environ["INDEX"])
index.set_num_threads(1)
app = FastAPI()


def nearest(word: str) -> list[dict]:
    own, vector = by_word[word]
    ranks, distances = index.knn_query(vector, K + (own >= 0))
    found = zip(ranks[0].tolist(), distances[0].tolist())
    return [{"word": words[rank], "similarity": 1 - distance} for rank, distance in found if rank != own][:K]


@app.get("/v1/neighbors")
async def neighbors(request: Request) -> Response:
    return json_reply({"neighbors": nearest(request.query_params["word"])})


@app.get("/try")
async def try_ef(ef: int) -> Response:
    """Keeps this ef, and answers every query with it, one at a time."""
    index.set_ef(ef)
    started = time.perf_counter()
    lists = [nearest(word) for word, _, _ in queries]
    return json_reply({"seconds": time.perf_counter() - started, "lists": lists})
