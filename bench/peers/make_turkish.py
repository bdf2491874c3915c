"""make_turkish.py OUT.bin CORPUS.gz ...: the reference fastText, on its defaults, over lower-cased Turkish words."""

import gzip
import os
import re
import sys
import tempfile

import fasttext

out, *corpora = sys.argv[1:]
with tempfile.NamedTemporaryFile("w", encoding="utf8") as tokens:
    for corpus in corpora:
        for line in gzip.open(corpus, "rt", encoding="utf8"):
            print(*re.findall(r"\w+", line.replace("İ", "i").replace("I", "ı").lower()), file=tokens)
    tokens.flush()
    # With fewer than 10 threads fastText leaves most input rows at zero, whatever the core count.
    fasttext.train_unsupervised(tokens.name, thread=12, verbose=0).save_model(f"{out}.partial")
os.rename(f"{out}.partial", out)
