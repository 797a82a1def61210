name: demo
version: 1
description: A small assistant corpus that ships with noisebench; works offline
citation: Written for noisebench from templates, and model-labelled.
licence: Apache-2.0, as the rest of noisebench.
corpus: demo
baseline: bilstm
train: demo/train.jsonl
valid: demo/valid.jsonl
sets:
  clean:
    file: demo/test.jsonl
  op3:
    noise: op3
    level: character
  keyboard:
    noise: keyboard
    level: character
  asr:
    noise: asr
    level: word
  synonyms:
    noise: synonyms
    level: word
  delete-word:
    noise: delete-word
    level: word
  append-irr:
    noise: append-irr
    level: sentence
  ent-typos+append-irr:
    noise: ent-typos+append-irr
    level: mixed
