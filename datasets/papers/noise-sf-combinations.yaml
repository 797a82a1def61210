title: 'Noise-SF Figures 3, 4, 6 and 7: pairs of augmentations'
notes:
  - 'The paper has only plots; its text gives 27.01 for CharAug with TokenCut.'
  - "For Figure 4 we take the paper's best text method, its best feature method and their pair."
parts:
  - title: 'Figure 3: ρ of text with feature methods'
    suite: noise-sf
    kind: grid
    baseline: bilstm
    down: [charaug, deleteword, subword, insertword, speechaug]
    across: [adv, tokencut, featurecut, dropout]
    columns:
      ρ: overall.rho
  - title: 'Figure 4: ρ at each level of noise'
    suite: noise-sf
    baseline: bilstm
    columns:
      character: levels.character.rho
      word: levels.word.rho
      sentence: levels.sentence.rho
      overall: overall.rho
    rows:
      bilstm+charaug: []
      bilstm+tokencut: []
      bilstm+charaug+tokencut: [null, null, null, 27.01]
  - title: 'Figure 6: ρ of two text methods'
    suite: noise-sf
    kind: grid
    baseline: bilstm
    down: [charaug, deleteword, subword, insertword, speechaug]
    across: [charaug, deleteword, subword, insertword, speechaug]
    columns:
      ρ: overall.rho
  - title: 'Figure 7: ρ of two feature methods'
    suite: noise-sf
    kind: grid
    baseline: bilstm
    down: [adv, tokencut, featurecut, dropout]
    across: [adv, tokencut, featurecut, dropout]
    columns:
      ρ: overall.rho
