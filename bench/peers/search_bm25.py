"""search_bm25.py DOCUMENTS QUERIES: each query's ten best ids by Lucene's BM25 over lower-cased words, unstemmed."""

import json
import sys

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

K1, B = 1.2, 0.75


def rows(path):
    with open(path, encoding="utf8") as file:
        return [json.loads(line) for line in file]


documents, queries = map(rows, sys.argv[1:])
vectorizer = CountVectorizer(token_pattern=r"\w+", preprocessor=lambda text: text.replace("İ", "i").lower())
counts = vectorizer.fit_transform(row["text"] for row in documents).toarray()
lengths, holders = counts.sum(1, keepdims=True), (counts > 0).sum(0)
idf = np.log(1 + (len(documents) - holders + 0.5) / (holders + 0.5))
weights = idf * counts / (counts + K1 * (1 - B + B * lengths / lengths.mean()))
scores = vectorizer.transform(row["text"] for row in queries) @ weights.T
print(json.dumps([[documents[at]["id"] for at in np.argsort(-row)[:10]] for row in scores]))
