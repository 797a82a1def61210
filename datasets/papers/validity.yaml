title: Does generated noise rank models as human noise does?
parts:
  - title: The models of the noise-sf leaderboard
    kind: validity
    suite: noise-sf
    baseline: bilstm
    generated:
      noise-sf-generated:
        sms: typos
        speech: speech
        paraphrase: paraphrase
        simplification: simplification
        verbosity: verbosity
        mean: mean
      noise-sf-op:
        op1: typos
        op2: typos
        op3: typos
        typos: typos
    trained_on_them: [robust, robust-bert]
    models:
      - bilstm+charaug
      - bilstm+charaug:loss=logits
      - bilstm+charaug:loss=repre
      - bilstm+deleteword
      - bilstm+subword
      - bilstm+insertword
      - bilstm+speechaug
      - bilstm+speechaug:loss=logits
      - bilstm+speechaug:loss=repre
      - bilstm+adv
      - bilstm+adv:loss=logits
      - bilstm+adv:loss=repre
      - bilstm+tokencut
      - bilstm+tokencut:loss=logits
      - bilstm+tokencut:loss=repre
      - bilstm+featurecut
      - bilstm+featurecut:loss=logits
      - bilstm+featurecut:loss=repre
      - bilstm+dropout
      - bilstm+dropout:loss=logits
      - bilstm+dropout:loss=repre
      - bilstm+charaug+tokencut
