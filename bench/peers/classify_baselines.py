"""classify_baselines.py SPLITS.json OUT.bin: test macro-F1 of fastText supervised and of TF-IDF with a linear SVM.

Each tries a few settings and keeps the best on the validation rows. The fastText model is saved.
"""

import json
import re
import sys
import tempfile

import fasttext
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.svm import LinearSVC

with open(sys.argv[1], encoding="utf8") as file:
    splits = json.load(file)
texts = {name: [" ".join(re.findall(r"\w+|\S", row["text"].lower())) for row in rows] for name, rows in splits.items()}
labels = {name: [row["label"].replace(" ", "_") for row in rows] for name, rows in splits.items()}


def score(predict, name):
    return f1_score(labels[name], predict(texts[name]), average="macro", labels=sorted(set(labels[name])))


def svm(cost, weights):
    vectorizer = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    model = LinearSVC(C=cost, class_weight=weights).fit(vectorizer.fit_transform(texts["train"]), labels["train"])
    return lambda some: model.predict(vectorizer.transform(some))


def supervised(path, **settings):
    # With fewer than 10 threads fastText leaves most input rows at zero, whatever the core count.
    model = fasttext.train_supervised(path, lr=0.5, bucket=200_000, thread=12, verbose=0, **settings)
    return model, lambda some: [found[0].removeprefix("__label__") for found in model.predict(some)[0]]


with tempfile.NamedTemporaryFile("w", encoding="utf8") as train:
    train.writelines(f"__label__{label} {text}\n" for label, text in zip(labels["train"], texts["train"]))
    train.flush()
    tried = (supervised(train.name, epoch=epoch, wordNgrams=n) for epoch in (25, 100) for n in (1, 2))
    model, by_fasttext = max(tried, key=lambda pair: score(pair[1], "validation"))
model.save_model(sys.argv[2])
tried = (svm(cost, weights) for cost in (0.3, 1, 3) for weights in (None, "balanced"))
by_svm = max(tried, key=lambda predict: score(predict, "validation"))
print(json.dumps({"fastText": score(by_fasttext, "test"), "TF-IDF and SVM": score(by_svm, "test")}))
