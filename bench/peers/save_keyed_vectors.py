"""Save a fastText model's finished word vectors in gensim's own format. usage: save_keyed_vectors.py MODEL OUTPUT"""

import sys

import fasttext
from gensim.models import KeyedVectors

model = fasttext.load_model(sys.argv[1])
keyed = KeyedVectors(model.get_dimension(), count=len(model.words))
keyed.index_to_key = model.words
keyed.key_to_index = {word: row for row, word in enumerate(model.words)}
for row, word in enumerate(model.words):
    keyed.vectors[row] = model.get_word_vector(word)
keyed.save(sys.argv[2])
