"""Loads a file with fastText or gensim and prints its answers: read-export.py LOADER FILE < {"words", "texts"}."""

import json
import sys

loader, path = sys.argv[1:]
asked = json.load(sys.stdin)
predictions = []

if loader == "fasttext":
    import fasttext

    model = fasttext.load_model(path)
    vectors = [model.get_word_vector(word) for word in asked["words"]]
    for text in asked["texts"]:
        labels, scores = model.predict([text], k=3)
        predictions.append(list(zip(labels[0], map(float, scores[0]))))
else:
    from gensim.models import KeyedVectors, fasttext

    if loader == "facebook":
        model = fasttext.load_facebook_model(path).wv
    else:
        model = KeyedVectors.load_word2vec_format(path, binary=loader == "word2vec", no_header=loader == "glove")
    vectors = [model[word] for word in asked["words"]]

print(json.dumps({"vectors": [vector.tolist() for vector in vectors], "predictions": predictions}))
