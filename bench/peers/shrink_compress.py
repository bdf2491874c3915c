"""shrink_compress.py MODEL.bin WORDS.json OUT pq|fp16: compress-fasttext's prune_ft_freq, on its other defaults."""

import json
import os
import sys
import time

import compress_fasttext
from compress_fasttext.evaluation import vecs_similarity
from gensim.models.fasttext import load_facebook_vectors

path, words, out, setting = sys.argv[1:]
parent = load_facebook_vectors(path)
started = time.perf_counter()
compress_fasttext.prune_ft_freq(parent, pq=setting == "pq").save(out, separately=[])
seconds = time.perf_counter() - started

small = compress_fasttext.models.CompressedFastTextKeyedVectors.load(out)
with open(words, encoding="utf8") as file:
    cosines = [float(vecs_similarity(parent, small, some)) for some in json.load(file)]
print(json.dumps({"seconds": seconds, "bytes": os.path.getsize(out), "cosines": cosines}))
