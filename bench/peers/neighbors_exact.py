"""Time exact top-10 searches. usage: neighbors_exact.py gensim|faiss VECTORS QUERIES

Prints the milliseconds a query at each thread count, and each query's similarities.
"""

import json
import os
import sys
import time
from collections.abc import Callable

import faiss
import numpy as np
from gensim.models import KeyedVectors
from threadpoolctl import threadpool_limits

K = 10
CHUNK_ROWS = 50_000

engine, path, queries_path = sys.argv[1:]
with open(queries_path) as file:
    queries = json.load(file)
Search = Callable[[], list[list[float]]]


def unit(rows: np.ndarray) -> np.ndarray:
    rows = np.array(rows, dtype=np.float32)
    faiss.normalize_L2(rows)
    return rows


def one_at_a_time() -> Search:
    model = KeyedVectors.load(path)
    model.fill_norms()
    asked = [query["word"] if query["rank"] >= 0 else np.float32(query["vector"]) for query in queries]
    return lambda: [[score for _, score in model.most_similar([one], topn=K)] for one in asked]


def all_at_once() -> Search:
    vectors = np.load(f"{path}.vectors.npy", mmap_mode="r")
    index = faiss.IndexFlatIP(vectors.shape[1])
    for first in range(0, len(vectors), CHUNK_ROWS):
        index.add(unit(vectors[first : first + CHUNK_ROWS]))
    asked = unit([query["vector"] for query in queries])

    def search() -> list[list[float]]:
        found = zip(queries, *index.search(asked, K + 1))
        return [scores[ranks != query["rank"]][:K].tolist() for query, scores, ranks in found]

    return search


search = {"gensim": one_at_a_time, "faiss": all_at_once}[engine]()
milliseconds = {}
for threads in (1, len(os.sched_getaffinity(0))):
    with threadpool_limits(threads):
        started = time.perf_counter()
        similarities = search()
        milliseconds[threads] = 1000 * (time.perf_counter() - started) / len(queries)
print(json.dumps({"milliseconds": milliseconds, "similarities": similarities}))
