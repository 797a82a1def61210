title: 'BJAT Table 7: accuracy on frequent and rare intents'
parts:
  - title: ATIS
    suite: atis-op
    columns:
      atis_flight: sets.clean.intent_groups.most_frequent.accuracy
      other intents: sets.clean.intent_groups.other.accuracy
    rows:
      ac: [98.6, 87.9]
      ac+jat: [98.9, 88.8]
      ac+bjat: [98.7, 93.2]
      mc: [98.6, 89.5]
      mc+jat: [98.9, 90.2]
      mc+bjat: [99.0, 91.8]
