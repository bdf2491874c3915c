"""The reference fastText for every cell of the matrix suite.

Under uvicorn it answers lookups, similarities and embeddings, and times its own library calls.
"""

import time

import numpy as np
import orjson
from embed_fasttext import app, model
from fastapi import Request, Response
from lookup_app import json_reply


def cosine(pair: list[str]) -> float:
    a, b = map(model.get_word_vector, pair)
    return float(a @ b / np.sqrt((a @ a) * (b @ b)))


CALLS = {
    "vector": model.get_word_vector,
    "similarity": cosine,
    "neighbors": model.get_nearest_neighbors,
    "text": model.get_sentence_vector,
}


@app.get("/v1/similarity")
async def similarity(request: Request) -> Response:
    return json_reply({"similarity": cosine([request.query_params["a"], request.query_params["b"]])})


@app.post("/time")
async def time_calls(request: Request) -> Response:
    body = orjson.loads(await request.body())
    call = CALLS[body["call"]]
    started = time.perf_counter()
    for argument in body["inputs"]:
        call(argument)
    return json_reply({"seconds": time.perf_counter() - started})
