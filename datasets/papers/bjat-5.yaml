title: 'BJAT Table 5: tag accuracy on unseen and rare slot words'
parts:
  - title: ATIS
    suite: atis-op
    columns:
      unseen: sets.clean.words.unk_slot.accuracy
      rare: sets.clean.words.rare_slot.accuracy
    rows:
      ac: [9.1, 80.0]
      ac+jat: [33.3, 85.1]
      ac+bjat: [24.2, 89.1]
      mc: [9.1, 80.6]
      mc+jat: [12.1, 87.4]
      mc+bjat: [33.3, 89.7]
  - title: SNIPS
    suite: snips-op
    columns:
      unseen: sets.clean.words.unk_slot.accuracy
      rare: sets.clean.words.rare_slot.accuracy
    rows:
      ac: [79.2, 88.5]
      ac+jat: [83.4, 91.6]
      ac+bjat: [86.8, 93.5]
      mc: [79.2, 88.8]
      mc+jat: [87.3, 93.2]
      mc+bjat: [89.9, 90.4]
