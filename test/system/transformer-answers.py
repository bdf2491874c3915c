"""transformer-answers.py CHECKPOINT: what Python's transformers makes of the JSON list of texts on standard input."""

import json
import sys

import torch
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer

checkpoint = sys.argv[1]
classifies = "SequenceClassification" in AutoConfig.from_pretrained(checkpoint).architectures[0]
model = (AutoModelForSequenceClassification if classifies else AutoModel).from_pretrained(checkpoint)
tokenizer = AutoTokenizer.from_pretrained(checkpoint)

answers = []
for text in json.load(sys.stdin):
    inputs = tokenizer(text, truncation=True, max_length=64, return_tensors="pt")
    with torch.no_grad():
        output = model(**inputs)[0][0]
    answer = {"ids": inputs["input_ids"][0].tolist()}
    if classifies:
        answer["labels"] = dict(zip(model.config.id2label.values(), output.softmax(0).tolist()))
    else:
        answer["vector"] = torch.nn.functional.normalize(output.mean(0), dim=0).tolist()
    answers.append(answer)
print(json.dumps(answers))
