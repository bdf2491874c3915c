"""The lookup routes that the fastText and gensim peers share.

Written for speed: handlers are async, so they skip the thread pool; they read the request themselves, so they skip
pydantic; and orjson prints the float32 arrays directly.
"""

from collections.abc import Callable

import numpy as np
import orjson
from fastapi import FastAPI, Request, Response


def json_reply(content: object) -> Response:
    return Response(orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY), media_type="application/json")


def lookup_app(vector_of: Callable[[str], np.ndarray], matrix_of: Callable[[list[str]], np.ndarray]) -> FastAPI:
    app = FastAPI()

    @app.get("/v1/vector")
    async def vector(request: Request) -> Response:
        word = request.query_params["word"]
        return json_reply({"word": word, "vector": vector_of(word)})

    @app.post("/v1/vectors")
    async def vectors(request: Request) -> Response:
        words = orjson.loads(await request.body())["words"]
        matrix = matrix_of(words)
        if request.headers.get("accept") == "application/x-npy":
            return Response(matrix.tobytes(), media_type="application/octet-stream")
        return json_reply({"results": [{"word": word, "vector": row} for word, row in zip(words, matrix)]})

    return app
