title: 'BJAT Table 3: scores under OP1 to OP3'
notes:
  - "The paper's noisy sets are not public. Ours follow its description, so the two are not like for like."
parts:
  - title: ATIS, intent accuracy
    suite: atis-op
    columns:
      op1: sets.op1.intent_accuracy
      op2: sets.op2.intent_accuracy
      op3: sets.op3.intent_accuracy
      drop: overall.intent_drop
    rows:
      ac: [90.7, 94.7, 89.3, 3.72]
      ac+jat: [91.3, 95.4, 91.7, 2.93]
      ac+bjat: [92.6, 96.0, 92.4, 3.13]
      mc: [91.6, 94.8, 90.7, 3.29]
      mc+jat: [92.7, 95.7, 91.9, 2.68]
      mc+bjat: [92.7, 95.9, 92.2, 3.01]
      bert-base: [93.0, 97.4, 94.0, 3.16]
      bert-base+bjat: [94.1, 97.7, 94.4, 2.55]
  - title: SNIPS, intent accuracy
    suite: snips-op
    columns:
      op1: sets.op1.intent_accuracy
      op2: sets.op2.intent_accuracy
      op3: sets.op3.intent_accuracy
      drop: overall.intent_drop
    rows:
      ac: [91.9, 95.1, 88.2, 5.04]
      ac+jat: [93.1, 95.8, 91.8, 2.80]
      ac+bjat: [94.4, 96.6, 93.3, 2.77]
      mc: [92.6, 95.0, 90.3, 4.60]
      mc+jat: [93.9, 96.2, 92.4, 3.29]
      mc+bjat: [94.3, 97.1, 93.0, 2.97]
      bert-base: [97.5, 96.8, 94.8, 2.13]
      bert-base+bjat: [97.5, 97.8, 95.1, 1.62]
  - title: ATIS, slot F1
    suite: atis-op
    columns:
      op1: sets.op1.slot_f1
      op2: sets.op2.slot_f1
      op3: sets.op3.slot_f1
      drop: overall.drop
    rows:
      ac: [82.9, 83.4, 77.2, 13.56]
      ac+jat: [88.3, 84.9, 75.8, 12.26]
      ac+bjat: [93.5, 85.1, 77.1, 10.57]
      mc: [83.3, 82.3, 72.5, 15.02]
      mc+jat: [87.3, 83.7, 76.2, 12.98]
      mc+bjat: [92.7, 86.1, 80.5, 9.12]
      bert-base: [81.9, 79.0, 67.3, 20.8]
      bert-base+bjat: [82.6, 80.8, 70.1, 18.9]
  - title: SNIPS, slot F1
    suite: snips-op
    columns:
      op1: sets.op1.slot_f1
      op2: sets.op2.slot_f1
      op3: sets.op3.slot_f1
      drop: overall.drop
    rows:
      ac: [77.6, 72.1, 62.5, 21.15]
      ac+jat: [78.4, 74.3, 63.3, 21.48]
      ac+bjat: [84.7, 78.3, 67.9, 17.85]
      mc: [76.0, 71.0, 62.8, 22.48]
      mc+jat: [78.0, 75.7, 64.5, 21.03]
      mc+bjat: [83.4, 78.7, 66.7, 18.08]
      bert-base: [90.8, 80.6, 72.8, 15.8]
      bert-base+bjat: [91.7, 81.2, 73.1, 15.2]
