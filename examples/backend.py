"""Turn a sentence into the matrix that a sequence model takes: one row a token. Needs NumPy.

usage: python examples/backend.py "some words"
"""

import io
import json
import os
import sys
from urllib.request import Request, urlopen

import numpy as np

URL = os.environ.get("WORDWELL_URL", "http://127.0.0.1:8080")
API_KEY = os.environ.get("WORDWELL_API_KEY")
HEADERS = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {API_KEY}"} if API_KEY else {})


def current_model() -> str:
    """Save this beside your weights when you train. A server with any other vectors then refuses, with 409."""
    with urlopen(Request(f"{URL}/v1/models", headers=HEADERS), timeout=10) as reply:
        served = json.load(reply)["data"][0]
    return f"{served['id']}@{served['fingerprint']}"


def token_matrix(model: str, tokens: list[str]) -> np.ndarray:
    body = json.dumps({"model": model, "words": tokens, "missing": "zeros"}).encode()
    with urlopen(Request(f"{URL}/v1/vectors", body, HEADERS | {"Accept": "application/x-npy"}), timeout=10) as reply:
        return np.load(io.BytesIO(reply.read()))


if __name__ == "__main__":
    model = current_model()
    print(json.dumps({"model": model, "matrix": token_matrix(model, sys.argv[1].split(" ")).tolist()}))
