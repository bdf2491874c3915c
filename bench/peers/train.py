"""Train and save a model with fastText or gensim, then print the time taken and the vectors of some words.

usage: train.py fasttext|gensim fasttext|word2vec skipgram|cbow CORPUS OUTPUT DIM EPOCHS THREADS WORDS
"""

import json
import sys
import time

STARTED = time.perf_counter()


def with_fasttext(_, architecture, corpus, output, dim, epochs, threads):
    import fasttext

    model = fasttext.train_unsupervised(corpus, model=architecture, dim=dim, epoch=epochs, thread=threads, verbose=0)
    model.save_model(output)
    return model.get_word_vector


def with_gensim(algorithm, architecture, corpus, output, dim, epochs, threads):
    from gensim.models import FastText, Word2Vec

    skipgram = architecture == "skipgram"
    common = dict(corpus_file=corpus, sg=int(skipgram), vector_size=dim, epochs=epochs, workers=threads)
    # gensim's own defaults differ from those of the tools it reimplements, so theirs are spelled out.
    if algorithm == "fasttext":
        vectors = FastText(alpha=0.05, sample=1e-4, ns_exponent=0.5, **common).wv
    else:
        vectors = Word2Vec(alpha=0.025 if skipgram else 0.05, **common).wv
    vectors.save(output)
    return lambda word: vectors[word] if word in vectors else None


def main(tool, algorithm, architecture, corpus, output, dim, epochs, threads, words):
    train = {"fasttext": with_fasttext, "gensim": with_gensim}[tool]
    vector_of = train(algorithm, architecture, corpus, output, int(dim), int(epochs), int(threads))
    seconds, cpu_seconds = time.perf_counter() - STARTED, time.process_time()
    found = ((word, vector_of(word)) for word in open(words, encoding="utf8").read().split("\n") if word)
    vectors = [[word, vector.tolist()] for word, vector in found if vector is not None]
    json.dump({"seconds": seconds, "cpuSeconds": cpu_seconds, "vectors": vectors}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
