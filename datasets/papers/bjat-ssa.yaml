title: 'BJAT Figure 4: utterances with every slot right'
notes:
  - 'The paper has only a plot.'
parts:
  - title: ATIS
    suite: atis-op
    columns:
      up to 3 slots: sets.clean.ssa_groups.at_most_3.accuracy
      4 or more: sets.clean.ssa_groups.at_least_4.accuracy
    rows:
      ac: []
      ac+jat: []
      ac+bjat: []
      mc: []
      mc+jat: []
      mc+bjat: []
  - title: SNIPS
    suite: snips-op
    columns:
      up to 3 slots: sets.clean.ssa_groups.at_most_3.accuracy
      4 or more: sets.clean.ssa_groups.at_least_4.accuracy
    rows:
      ac: []
      ac+jat: []
      ac+bjat: []
      mc: []
      mc+jat: []
      mc+bjat: []
