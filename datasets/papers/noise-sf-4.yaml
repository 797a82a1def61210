title: 'Noise-SF Table 4: mixed noise on SNIPS'
notes:
  - 'T is ent-typos, S synonyms and A append-irr.'
  - 'The paper prints 73.5 for CharAug+Adv; its seven cells average 72.8.'
  - "The paper's words start from GloVe; ours are learned from scratch."
parts:
  - title: Slot F1 on the authors' sets
    suite: snips-multi
    baseline: bilstm
    columns:
      T: sets.ent-typos.slot_f1
      S: sets.synonyms.slot_f1
      A: sets.append-irr.slot_f1
      T+S: sets.ent-typos+synonyms.slot_f1
      S+A: sets.synonyms+append-irr.slot_f1
      T+A: sets.ent-typos+append-irr.slot_f1
      T+S+A: sets.ent-typos+synonyms+append-irr.slot_f1
      noisy: overall.slot_f1
      ρ: overall.rho
    rows:
      bilstm: [55.7, 80.8, 71.2, 47.5, 60.5, 38.5, 33.0, 55.3, null]
      bilstm+charaug+adv: [75.9, 87.0, 82.1, 68.9, 75.6, 63.8, 56.6, 73.5, 46.3]
      bilstm+charaug+tokencut: [75.8, 85.9, 76.9, 69.2, 71.3, 59.6, 52.9, 70.2, 38.0]
