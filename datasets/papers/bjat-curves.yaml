title: 'BJAT Figure 5: the adversarial gap, JL_adv − JL, while training'
notes:
  - 'The paper has only a plot.'
parts:
  - title: ATIS
    suite: atis-op
    kind: curves
    rows:
      ac+jat: []
      ac+bjat: []
  - title: SNIPS
    suite: snips-op
    kind: curves
    rows:
      ac+jat: []
      ac+bjat: []
