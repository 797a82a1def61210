title: 'BJAT Table 6: against data augmentation'
parts:
  - title: SNIPS
    suite: snips-op
    columns:
      slot F1: sets.clean.slot_f1
    rows:
      ac+bjat: [93.7]
      mc+bjat: [93.1]
    others:
      Kim et al. (2019): [92.9]
      Yoo et al. (2019): [89.3]
