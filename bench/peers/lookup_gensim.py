"""gensim behind FastAPI at its quickest: finished vectors in its own format (see save_keyed_vectors.py), mapped."""

import os

import numpy as np
from gensim.models import KeyedVectors
from lookup_app import lookup_app

model = KeyedVectors.load(os.environ["MODEL"], mmap="r")
rows, vectors = model.key_to_index, np.asarray(model.vectors)

# Indexing the matrix once is several times quicker than model[words].
app = lookup_app(lambda word: vectors[rows[word]], lambda words: vectors[[rows[word] for word in words]])
