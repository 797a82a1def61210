"""A network's predictions for utterances."""

from collections.abc import Sequence

import numpy as np
import torch

from noisebench.errors import InputError
from noisebench.models.batches import on_device, sentences_of, sorted_batches
from noisebench.models.devices import keep_freed_memory
from noisebench.models.networks import Network
from noisebench.prediction import Prediction
from noisebench.utterance import Utterance

_TOKENS_PER_BATCH = 2048
_LONGEST_ROW = 10_000  # attention needs memory by the square of the length


@torch.no_grad()
def predict(network: Network, rows: Sequence[Utterance]) -> list[Prediction]:
    if network.training:
        network.eval()
    keep_freed_memory()
    sentences, lengths = sentences_of(rows)
    if lengths.max(initial=0) > _LONGEST_ROW:
        row = rows[int(lengths.argmax())]
        raise InputError(
            f"Row {row.id} has {len(row.tokens):,} tokens; a trained model reads "
            f"up to {_LONGEST_ROW:,}."
        )
    batches = list(sorted_batches(network.embedder.widths(sentences, lengths), _TOKENS_PER_BATCH))
    prepared = (
        [lengths[batch], *network.embedder.prepare([sentences[n] for n in batch], lengths[batch])]
        for batch in batches
    )
    # Nothing is read back until every batch is under way.
    decoded = [
        network.decode(network(network.embedder(*inputs), batch_lengths))
        for batch_lengths, *inputs in on_device(prepared, network.device)
    ]
    tag_names = np.array(network.vocabulary.tags, object)
    intent_names = np.array(network.vocabulary.intents, object)
    found: dict[int, Prediction] = {}
    for batch, (tags, intents) in zip(batches, decoded, strict=True):
        row_tags = None if tags is None else tag_names[tags.cpu().numpy()].tolist()
        row_intents = None if intents is None else intent_names[intents.cpu().numpy()].tolist()
        for place, number in enumerate(batch.tolist()):
            row = rows[number]
            found[number] = Prediction(
                row.id,
                None if row_tags is None else tuple(row_tags[place][: len(row.tokens)]),
                None if row_intents is None else row_intents[place],
            )
    return [found[number] for number in range(len(rows))]
