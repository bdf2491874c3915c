"""A small topic classifier that holds no embeddings: it asks wordwell for them. usage: classifier.py WEIGHTS

On its first start it learns one centroid a label from examples.tsv, and saves them with the model's
`name@fingerprint`. Centroids mean nothing beside another model's vectors, so every later request names that exact
model, and wordwell answers 409 if it has been replaced.
"""

import csv
import json
import math
import os
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

WORDWELL_URL = os.environ.get("WORDWELL_URL", "http://127.0.0.1:8080")
MAX_TEXT_BYTES = 100_000

Vector = list[float]


def call(path: str, body: dict | None = None) -> dict:
    request = Request(WORDWELL_URL + path, body and json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urlopen(request, timeout=10) as reply:
        return json.load(reply)


def embed(model: str, texts: list[str]) -> list[Vector]:
    return [item["embedding"] for item in call("/v1/embeddings", {"model": model, "input": texts})["data"]]


def centroid(vectors: list[Vector]) -> Vector:
    total = [sum(column) for column in zip(*vectors)]
    length = math.hypot(*total)
    return [value / length for value in total]


def train() -> dict:
    served = call("/v1/models")["data"][0]
    model = f"{served['id']}@{served['fingerprint']}"
    examples: dict[str, list[str]] = {}
    with Path(__file__).with_name("examples.tsv").open(encoding="utf8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            examples.setdefault(row["label"], []).append(row["text"])
    return {"model": model, "centroids": {label: centroid(embed(model, texts)) for label, texts in examples.items()}}


def classify(weights: dict, text: str) -> dict:
    [vector] = embed(weights["model"], [text])
    scores = {label: sum(a * b for a, b in zip(vector, center)) for label, center in weights["centroids"].items()}
    return {"label": max(scores, key=scores.__getitem__), "scores": scores, "model": weights["model"]}


class Handler(BaseHTTPRequestHandler):
    weights: dict

    def do_POST(self) -> None:
        length = int(self.headers.get("Content-Length", 0))
        if not 0 < length <= MAX_TEXT_BYTES:
            return self.answer(400, {"error": f"Send a text of 1 to {MAX_TEXT_BYTES} bytes as the body."})
        try:
            self.answer(200, classify(self.weights, self.rfile.read(length).decode(errors="replace")))
        except HTTPError as error:
            gone = f"{self.weights['model']} is no longer served. Restore it, or delete the weights to train again."
            self.answer(503, {"error": gone if error.code == 409 else f"wordwell answered {error.code}."})
        except URLError:
            self.answer(503, {"error": "wordwell cannot be reached."})

    def answer(self, status: int, body: dict) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode() + b"\n")


if __name__ == "__main__":
    saved = Path(sys.argv[1])
    if not saved.exists():
        saved.write_text(json.dumps(train()))
    Handler.weights = json.loads(saved.read_text())
    address = os.environ.get("HOST", "127.0.0.1"), int(os.environ.get("PORT", 8000))
    ThreadingHTTPServer(address, Handler).serve_forever()
