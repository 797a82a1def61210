title: 'BJAT Table 4: tag accuracy on unseen and rare words'
notes:
  - 'The paper does not give its preprocessing, and its groups differ a little in size from ours.'
parts:
  - title: ATIS
    suite: atis-op
    columns:
      unseen: sets.clean.words.unk.accuracy
      next to unseen: sets.clean.words.unk_neighbor.accuracy
      rare: sets.clean.words.rare.accuracy
      next to rare: sets.clean.words.rare_neighbor.accuracy
    rows:
      ac: [31.4, 95.0, 86.9, 93.3]
      ac+jat: [54.9, 96.3, 90.5, 94.7]
      ac+bjat: [51.0, 96.3, 92.7, 95.5]
      mc: [23.5, 95.0, 87.2, 93.9]
      mc+jat: [33.3, 96.3, 91.6, 94.3]
      mc+bjat: [54.9, 96.3, 92.7, 95.1]
  - title: SNIPS
    suite: snips-op
    columns:
      unseen: sets.clean.words.unk.accuracy
      next to unseen: sets.clean.words.unk_neighbor.accuracy
      rare: sets.clean.words.rare.accuracy
      next to rare: sets.clean.words.rare_neighbor.accuracy
    rows:
      ac: [77.2, 86.2, 87.9, 89.4]
      ac+jat: [80.8, 88.6, 91.2, 92.8]
      ac+bjat: [84.8, 92.8, 93.2, 94.6]
      mc: [77.2, 85.9, 88.5, 90.6]
      mc+jat: [84.6, 91.6, 92.3, 93.9]
      mc+bjat: [88.6, 93.1, 90.3, 92.3]
