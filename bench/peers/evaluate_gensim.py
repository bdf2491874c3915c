"""Times gensim on a file of analogies, loading left out. usage: evaluate_gensim.py VECTORS.kv ANALOGIES"""

import json
import sys
import time

from gensim.models import KeyedVectors

vectors = KeyedVectors.load(sys.argv[1])
vectors.fill_norms()
started = time.perf_counter()
_, sections = vectors.evaluate_word_analogies(sys.argv[2])
seconds = time.perf_counter() - started
counts = [[section["section"], len(section["correct"]), len(section["incorrect"])] for section in sections[:-1]]
print(json.dumps({"seconds": seconds, "sections": counts}))
