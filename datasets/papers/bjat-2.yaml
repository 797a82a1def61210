title: 'BJAT Table 2: clean scores of BERT models'
parts:
  - title: ATIS
    suite: atis-op
    large: [bert-large, bert-large+bjat]
    columns:
      intent: sets.clean.intent_accuracy
      slot F1: sets.clean.slot_f1
      sentence: sets.clean.sentence_accuracy
    rows:
      distilbert: [97.6, 95.5, 87.7]
      bert-base: [97.9, 96.0, 88.6]
      bert-large: [97.8, 96.0, 88.2]
      distilbert+bjat: [97.8, 96.1, 88.4]
      bert-base+bjat: [98.1, 96.0, 88.7]
      bert-large+bjat: [98.2, 95.9, 88.8]
    others:
      Seq2Seq: [91.1, 94.2, 78.9]
      Self-attention: [95.7, 93.8, 82.2]
      Slot-Gated: [93.6, 94.8, 82.2]
      SF-ID: [97.7, 95.8, 86.9]
  - title: SNIPS
    suite: snips-op
    large: [bert-large, bert-large+bjat]
    columns:
      intent: sets.clean.intent_accuracy
      slot F1: sets.clean.slot_f1
      sentence: sets.clean.sentence_accuracy
    rows:
      distilbert: [98.5, 96.4, 91.8]
      bert-base: [98.4, 96.7, 92.6]
      bert-large: [99.1, 96.8, 93.0]
      distilbert+bjat: [99.1, 96.2, 91.7]
      bert-base+bjat: [99.1, 96.9, 93.0]
      bert-large+bjat: [99.1, 97.3, 93.2]
    others:
      Seq2Seq: [96.7, 87.8, 74.1]
      Self-attention: [96.7, 89.9, 79.3]
      Slot-Gated: [97.0, 88.8, 75.5]
      SF-ID: [97.4, 92.2, 80.5]
