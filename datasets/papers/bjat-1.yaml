title: 'BJAT Table 1: clean scores of AC and MC'
parts:
  - title: ATIS
    suite: atis-op
    columns:
      intent: sets.clean.intent_accuracy
      slot F1: sets.clean.slot_f1
      sentence: sets.clean.sentence_accuracy
    rows:
      ac: [95.1, 93.9, 80.5]
      ac+jat: [95.6, 94.6, 82.9]
      ac+bjat: [96.7, 95.3, 84.6]
      mc: [95.5, 93.4, 79.6]
      mc+jat: [96.0, 94.7, 83.0]
      mc+bjat: [96.5, 95.1, 84.2]
  - title: SNIPS
    suite: snips-op
    columns:
      intent: sets.clean.intent_accuracy
      slot F1: sets.clean.slot_f1
      sentence: sets.clean.sentence_accuracy
    rows:
      ac: [96.6, 89.7, 75.8]
      ac+jat: [96.3, 91.7, 80.1]
      ac+bjat: [97.5, 93.7, 84.1]
      mc: [97.1, 90.2, 77.7]
      mc+jat: [97.4, 92.1, 81.2]
      mc+bjat: [97.7, 93.1, 83.3]
