"""Time gensim loading a .bin or .vec file, and print some of its vectors. usage: load_gensim.py MODEL"""

import json
import sys
import time

from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors

path = sys.argv[1]
started = time.perf_counter()
model = load_facebook_vectors(path) if path.endswith(".bin") else KeyedVectors.load_word2vec_format(path)
seconds = time.perf_counter() - started

rows = len(model) + getattr(model, "bucket", 0)
# gensim gives </s> n-grams, which fastText does not.
sample = [word for word in model.index_to_key[:: -len(model) // 100] if word != "</s>"]
vectors = {word: model[word].tolist() for word in sample}
print(json.dumps({"seconds": seconds, "rawBytes": rows * model.vector_size * 4, "vectors": vectors}))
