title: 'Noise-SF Table 3: BERT-large under a BiLSTM'
notes:
  - 'The paper has 861 rows a set, 36% of them rail travel. About 395 are public, 77% rail travel, so the two are not like for like.'
  - 'The paper prints the same figures for SubWord and InsertWord.'
parts:
  - title: Slot F1 on Noise-SF
    suite: noise-sf
    baseline: bert-bilstm
    large: all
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
      bert-bilstm: [96.2, 67.6, 82.8, 90.4, 84.4, 87.7, 82.6, null]
      bert-bilstm+charaug: [96.0, 78.0, 85.0, 89.9, 83.8, 86.9, 84.7, 5.9]
      bert-bilstm+deleteword: [96.0, 68.5, 84.5, 90.0, 84.5, 88.0, 83.1, 2.7]
      bert-bilstm+subword: [96.3, 69.6, 84.1, 90.2, 84.1, 88.2, 83.2, 3.3]
      bert-bilstm+insertword: [96.3, 69.6, 84.1, 90.2, 84.1, 88.2, 83.2, 3.3]
      bert-bilstm+speechaug: [95.8, 72.3, 85.8, 90.2, 82.4, 87.5, 83.6, 3.2]
      bert-bilstm+adv: [96.4, 68.9, 83.8, 90.3, 84.5, 87.9, 83.1, 2.7]
      'bert-bilstm+tokencut:loss=repre': [96.2, 70.9, 83.5, 90.5, 84.2, 88.8, 83.6, 5.9]
      'bert-bilstm+featurecut:loss=repre': [96.2, 68.7, 83.8, 90.4, 84.8, 87.9, 83.1, 3.4]
      'bert-bilstm+dropout:loss=repre': [96.4, 68.8, 83.5, 90.8, 84.3, 88.5, 83.2, 5.0]
