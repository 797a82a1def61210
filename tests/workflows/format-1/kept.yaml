sets:
  clean: test.jsonl
  op3:
    noise: op3
