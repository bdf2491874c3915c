"""Index gensim's saved vectors with hnswlib. usage: build_hnswlib.py VECTORS OUTPUT

The CPU time that it took goes to OUTPUT.json.
"""

import json
import os
import sys
import time

import hnswlib
import numpy as np

CHUNK_ROWS = 50_000

vectors = np.load(f"{sys.argv[1]}.vectors.npy", mmap_mode="r")
output = sys.argv[2]
index = hnswlib.Index("cosine", vectors.shape[1])
started = time.process_time()
index.init_index(len(vectors), M=16, ef_construction=200)
for first in range(0, len(vectors), CHUNK_ROWS):
    index.add_items(vectors[first : first + CHUNK_ROWS])
    print(f"hnswlib: {index.element_count:,} rows in {time.process_time() - started:.0f} CPU seconds", file=sys.stderr)
with open(f"{output}.json", "w") as report:
    json.dump({"cpuSeconds": time.process_time() - started}, report)
index.save_index(f"{output}.partial")
os.rename(f"{output}.partial", output)
