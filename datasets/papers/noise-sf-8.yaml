title: 'Noise-SF Table 8: each augmentation and loss on SNIPS'
notes:
  - "Most of the paper's sets are not public. Ours are generated, so the two are not like for like."
  - 'ρ is pooled over the six sets, as in the paper.'
  - "The paper's words start from GloVe; ours are learned from scratch."
parts:
  - title: Slot F1 on generated sets
    suite: snips-generated
    baseline: bilstm
    sets: [ent-typos, keyboard, asr, spelling, append-irr, concat-sent]
    columns:
      clean: sets.clean.slot_f1
      typos: sets.ent-typos.slot_f1
      keyb: sets.keyboard.slot_f1
      asr: sets.asr.slot_f1
      spell: sets.spelling.slot_f1
      app: sets.append-irr.slot_f1
      cat: sets.concat-sent.slot_f1
      noisy: overall.slot_f1
      ρ: overall.rho_pooled
    rows:
      bilstm: [93.9, 55.7, 73.1, 90.3, 62.2, 71.2, 85.0, 72.9, null]
      bilstm+charaug: [93.7, 77.7, 83.5, 90.0, 75.8, 74.0, 85.2, 81.0, 38.6]
      'bilstm+charaug:loss=logits': [76.3, 62.8, 66.4, 70.4, 58.9, 59.6, 53.1, 61.9, -52.4]
      'bilstm+charaug:loss=repre': [91.4, 63.5, 76.8, 87.9, 67.2, 71.1, 88.2, 75.8, 13.8]
      bilstm+deleteword: [93.8, 55.0, 72.3, 90.4, 61.6, 69.2, 85.3, 72.3, -2.9]
      bilstm+subword: [93.8, 55.8, 75.0, 91.4, 65.7, 73.3, 84.1, 74.2, 6.2]
      bilstm+insertword: [92.8, 56.5, 75.3, 89.8, 63.9, 80.5, 82.1, 74.7, 8.6]
      bilstm+speechaug: [93.7, 68.0, 79.1, 91.4, 70.1, 72.8, 86.4, 78.0, 24.3]
      'bilstm+speechaug:loss=logits': [85.1, 58.6, 72.6, 81.9, 62.2, 70.2, 70.4, 69.3, -17.1]
      'bilstm+speechaug:loss=repre': [92.5, 55.2, 74.1, 89.0, 64.5, 77.6, 89.2, 74.9, 9.5]
      bilstm+adv: [95.4, 57.4, 75.2, 92.0, 63.6, 77.0, 88.0, 75.5, 12.4]
      'bilstm+adv:loss=logits': [93.9, 54.8, 75.8, 91.9, 63.3, 79.4, 86.8, 75.3, 11.4]
      'bilstm+adv:loss=repre': [94.8, 53.7, 74.9, 91.3, 62.5, 77.9, 88.6, 74.8, 9.0]
      bilstm+tokencut: [94.8, 65.5, 79.8, 91.7, 67.9, 74.0, 86.0, 77.5, 21.9]
      'bilstm+tokencut:loss=logits': [92.4, 63.3, 80.2, 90.0, 71.4, 80.2, 72.4, 76.3, 16.2]
      'bilstm+tokencut:loss=repre': [91.2, 54.3, 74.4, 88.5, 63.5, 70.3, 84.5, 72.6, -1.4]
      bilstm+featurecut: [94.8, 57.6, 73.7, 91.2, 62.5, 73.8, 86.7, 74.2, 6.2]
      'bilstm+featurecut:loss=logits': [93.8, 55.6, 75.8, 91.1, 63.0, 78.1, 81.2, 74.1, 5.7]
      'bilstm+featurecut:loss=repre': [93.6, 53.4, 72.9, 89.4, 60.2, 75.3, 77.0, 71.4, -7.1]
      bilstm+dropout: [94.5, 56.2, 73.3, 90.9, 61.6, 71.5, 86.4, 73.3, 1.9]
      'bilstm+dropout:loss=logits': [93.8, 56.0, 77.0, 91.5, 66.0, 77.8, 82.5, 75.1, 10.5]
      'bilstm+dropout:loss=repre': [93.9, 53.3, 72.5, 89.8, 60.3, 76.5, 78.5, 71.8, -5.2]
