"""Train and save a model with another tool, then print the time taken and the vectors of some words.

usage: train.py fastText|gensim|Stanford fasttext|word2vec|glove skipgram|cbow|- CORPUS FOLDER DIM EPOCHS THREADS WORDS
"""

import json
import os
import resource
import subprocess
import sys
import time

STARTED = time.perf_counter()


def with_fasttext(_, architecture, corpus, dim, epochs, threads):
    import fasttext

    model = fasttext.train_unsupervised(corpus, model=architecture, dim=dim, epoch=epochs, thread=threads, verbose=0)
    model.save_model("model.bin")
    return lambda: model.get_word_vector


def with_gensim(algorithm, architecture, corpus, dim, epochs, threads):
    from gensim.models import FastText, Word2Vec

    skipgram = architecture == "skipgram"
    common = dict(corpus_file=corpus, sg=int(skipgram), vector_size=dim, epochs=epochs, workers=threads)
    # gensim's own defaults differ from those of the tools it reimplements, so theirs are spelled out.
    if algorithm == "fasttext":
        vectors = FastText(alpha=0.05, sample=1e-4, ns_exponent=0.5, **common).wv
    else:
        vectors = Word2Vec(alpha=0.025 if skipgram else 0.05, **common).wv
    vectors.save("model.kv")
    return lambda: lambda word: vectors[word] if word in vectors else None


def with_stanford(_, __, corpus, dim, epochs, threads):
    def run(command, source, target):
        program, *args = command.split()
        with open(source) as stdin, open(target, "w") as stdout:
            path = os.path.join(os.environ["WORDWELL_GLOVE"], program)
            subprocess.run([path, "-verbose", "0", *args], stdin=stdin, stdout=stdout, check=True)

    def read_vectors():
        import numpy

        words = [line.split(" ")[0] for line in open("vocab", encoding="utf8", newline="\n")]
        vectors = numpy.fromfile("model.bin").reshape(2, len(words), dim + 1).sum(axis=0)[:, :dim]
        return dict(zip(words, vectors)).get

    run("vocab_count -min-count 5", corpus, "vocab")
    run("cooccur -vocab-file vocab", corpus, "pairs")
    run("shuffle", "pairs", "shuffled")
    settings = f"-vector-size {dim} -iter {epochs} -threads {threads} -binary 1"
    run(f"glove -vocab-file vocab -input-file shuffled -save-file model {settings}", os.devnull, os.devnull)
    return read_vectors


def main(tool, algorithm, architecture, corpus, folder, dim, epochs, threads, words):
    os.chdir(folder)
    train = {"fastText": with_fasttext, "gensim": with_gensim, "Stanford": with_stanford}[tool]
    open_model = train(algorithm, architecture, corpus, int(dim), int(epochs), int(threads))
    seconds = time.perf_counter() - STARTED
    cpu_seconds = time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    vector_of = open_model()
    found = ((word, vector_of(word)) for word in open(words, encoding="utf8").read().split("\n") if word)
    vectors = [[word, vector.tolist()] for word, vector in found if vector is not None]
    json.dump({"seconds": seconds, "cpuSeconds": cpu_seconds, "vectors": vectors}, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
