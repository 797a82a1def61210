title: 'Noise-SF Table 2: the BiLSTM with each augmentation and loss'
notes:
  - 'The paper has 861 rows a set, 36% of them rail travel. About 395 are public, 77% rail travel, so the two are not like for like.'
  - "The paper's words start from GloVe; ours are learned from scratch."
parts:
  - title: Slot F1 on Noise-SF
    suite: noise-sf
    baseline: bilstm
    columns:
      clean: sets.clean.slot_f1
      typos: sets.typos.slot_f1
      speech: sets.speech.slot_f1
      para: sets.paraphrase.slot_f1
      verb: sets.verbosity.slot_f1
      simpl: sets.simplification.slot_f1
      noisy: overall.slot_f1
      ρ: overall.rho
    rows:
      bilstm: [95.8, 64.3, 82.1, 88.1, 82.2, 85.9, 80.5, null]
      bilstm+charaug: [96.0, 76.3, 84.1, 87.8, 83.2, 88.1, 83.9, 15.7]
      'bilstm+charaug:loss=logits': [96.2, 73.7, 84.5, 89.0, 83.1, 87.2, 83.5, 15.8]
      'bilstm+charaug:loss=repre': [95.9, 71.9, 83.1, 89.2, 83.2, 86.5, 82.8, 11.8]
      bilstm+deleteword: [95.9, 65.4, 83.2, 89.3, 83.2, 87.5, 81.7, 10.1]
      bilstm+subword: [96.1, 65.9, 83.5, 89.3, 82.7, 86.8, 81.6, 8.7]
      bilstm+insertword: [95.8, 66.3, 81.8, 88.2, 81.9, 86.2, 80.9, 1.3]
      bilstm+speechaug: [96.0, 70.5, 83.7, 89.3, 82.9, 87.7, 82.8, 14.1]
      'bilstm+speechaug:loss=logits': [96.2, 68.8, 82.2, 88.4, 83.1, 87.7, 82.0, 8.7]
      'bilstm+speechaug:loss=repre': [96.1, 66.2, 82.8, 88.5, 82.9, 86.3, 81.3, 5.1]
      bilstm+adv: [96.7, 67.9, 84.0, 90.6, 84.5, 87.6, 82.9, 18.4]
      'bilstm+adv:loss=logits': [96.3, 67.7, 83.8, 89.8, 83.7, 86.8, 82.4, 13.1]
      'bilstm+adv:loss=repre': [96.4, 66.6, 82.5, 89.2, 84.0, 86.4, 81.7, 8.6]
      bilstm+tokencut: [96.5, 70.9, 84.7, 90.1, 84.5, 87.3, 83.5, 19.4]
      'bilstm+tokencut:loss=logits': [96.3, 68.5, 84.6, 89.2, 83.1, 86.5, 82.4, 11.7]
      'bilstm+tokencut:loss=repre': [96.1, 66.1, 82.5, 89.4, 83.3, 87.0, 81.6, 8.9]
      bilstm+featurecut: [95.9, 66.7, 83.0, 89.9, 83.3, 86.9, 82.0, 11.2]
      'bilstm+featurecut:loss=logits': [96.1, 66.3, 82.7, 89.4, 83.0, 87.0, 81.7, 8.9]
      'bilstm+featurecut:loss=repre': [96.3, 67.8, 82.7, 89.1, 83.5, 86.6, 81.9, 9.0]
      bilstm+dropout: [96.0, 66.4, 82.4, 90.0, 82.9, 86.9, 81.7, 9.8]
      'bilstm+dropout:loss=logits': [95.9, 65.7, 82.9, 89.3, 83.5, 86.6, 81.6, 8.5]
      'bilstm+dropout:loss=repre': [96.6, 67.9, 83.2, 89.2, 84.2, 86.5, 82.2, 10.9]
