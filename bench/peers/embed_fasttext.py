"""fastText's get_sentence_vector for the model that MODEL names.

Under uvicorn it answers OpenAI's route, written for speed as lookup_app.py is.
As a script, embed_fasttext.py TEXTS [OUT.npy] times one pass over a file's lines.
"""

import base64
import json
import sys
import time

import numpy as np
import orjson
from fastapi import Request, Response
from lookup_app import json_reply
from lookup_fasttext import app, model


@app.post("/v1/embeddings")
async def embeddings(request: Request) -> Response:
    body = orjson.loads(await request.body())
    vectors = [model.get_sentence_vector(text) for text in body["input"]]
    if body["encoding_format"] == "base64":
        vectors = [base64.b64encode(vector).decode() for vector in vectors]
    data = [{"object": "embedding", "index": index, "embedding": vector} for index, vector in enumerate(vectors)]
    return json_reply({"object": "list", "data": data, "model": "fasttext"})


if __name__ == "__main__":
    with open(sys.argv[1], encoding="utf8", newline="\n") as file:
        texts = file.read().split("\n")
    started = time.perf_counter()
    rows = [model.get_sentence_vector(text) for text in texts]
    seconds = time.perf_counter() - started
    if len(sys.argv) > 2:
        np.save(sys.argv[2], np.stack(rows))
    print(json.dumps({"seconds": seconds, "last": rows[-1].tolist()}))
