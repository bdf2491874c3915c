"""fastText's predict for the model that MODEL names, behind our route and written for speed as lookup_app.py is."""

import os

import fasttext
import orjson
from fastapi import FastAPI, Request, Response
from lookup_app import json_reply

model = fasttext.load_model(os.environ["MODEL"])
app = FastAPI()


@app.post("/v1/classify")
async def classify(request: Request) -> Response:
    labels, probabilities = model.predict(orjson.loads(await request.body())["texts"])
    results = [{"labels": [{"label": a[0][9:], "probability": b[0]}]} for a, b in zip(labels, probabilities)]
    return json_reply({"results": results})
