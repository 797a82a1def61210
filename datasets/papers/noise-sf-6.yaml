title: 'Noise-SF Table 6: damage to context and to slots'
notes:
  - "The paper's D_CS on SNIPS cannot follow from its definition: typos in slots leave every context word in place."
parts:
  - title: Noise-SF
    suite: noise-sf
    kind: damage
    columns:
      D_CS: d_cs
      D_SEM: d_sem
    rows:
      typos: [62.6, 38.5]
      paraphrase: [52.6, 19.7]
      simplification: [67.0, 21.3]
      speech: [17.4, 27.9]
      verbosity: [39.9, 17.8]
  - title: SNIPS
    suite: snips-multi
    kind: damage
    columns:
      D_CS: d_cs
      D_SEM: d_sem
    rows:
      ent-typos: [51.7, 44.5]
      synonyms: [57.8, 13.7]
      append-irr: [52.3, 0.0]
      ent-typos+synonyms: [58.5, 53.1]
      synonyms+append-irr: [56.8, 11.4]
      ent-typos+append-irr: [51.7, 44.8]
      ent-typos+synonyms+append-irr: [58.5, 53.0]
