"""A pretrained transformer as an embedder: a word's vector is that of its first piece."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from noisebench.errors import SetupError, require_extra
from noisebench.models.architecture import Architecture
from noisebench.models.batches import Array, padded
from noisebench.models.devices import has_bfloat16
from noisebench.models.embedded import Embedded
from noisebench.models.functional import dropout

_PIECES_PER_WORD = 24  # the rest of a longer word is left out
# No pickle, and no code from the hub: recent releases fetch compiled kernels unless told not to.
_WEIGHTS_ONLY = {"use_safetensors": True, "trust_remote_code": False, "use_kernels": False}
# On rows this short, the fused kernel's backward pass takes a CPU five times as long.
_ATTENTION = {"attn_implementation": "eager"}


class TransformerEmbedder(nn.Module):
    def __init__(self, source: str, architecture: Architecture, *, load_weights: bool) -> None:
        """`source` is a name on the Hugging Face hub, or a folder."""
        super().__init__()
        require_extra("transformers", "hf", "A BERT model")
        from transformers import AutoConfig, AutoModel, AutoTokenizer

        try:
            with _quietly():
                config = AutoConfig.from_pretrained(source, trust_remote_code=False)
                self.tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
                self.transformer = (
                    AutoModel.from_pretrained(source, **_WEIGHTS_ONLY, **_ATTENTION)
                    if load_weights
                    else AutoModel.from_config(config, trust_remote_code=False, **_ATTENTION)
                ).float()
        except (OSError, ValueError) as error:
            cause = str(error).strip().partition("\n")[0]
            raise SetupError(f"Cannot load the encoder {source}: {cause}") from error
        if None in (self.tokenizer.cls_token_id, self.tokenizer.sep_token_id):
            raise SetupError(f"{source} has no [CLS] and [SEP] tokens; name an encoder like BERT.")
        self.size: int = config.hidden_size
        self.rate = architecture.dropout
        self.with_summary = architecture.encoder == "linear"  # [CLS] stands before the words
        # RoBERTa and its kin keep two positions for themselves.
        self.longest: int = min(self.tokenizer.model_max_length, config.max_position_embeddings - 2)

    def describe(self, folder: Path) -> None:
        """Store all but the weights, in a folder that serves as `source`."""
        self.transformer.config.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def widths(self, sentences: Sequence[Sequence[str]], lengths: Array) -> Array:
        pieces_of = self._pieces(sentences)
        return np.array([sum(len(pieces_of[word]) for word in words) for words in sentences])

    def prepare(
        self,
        sentences: Sequence[Sequence[str]],
        lengths: Array,
        random: np.random.Generator | None = None,
    ) -> list[Array]:
        """The arguments of `forward`. A row that is too long is read in several windows."""
        pieces_of = self._pieces(sentences)
        start, end = self.tokenizer.cls_token_id, self.tokenizer.sep_token_id
        windows: list[list[int]] = []
        places: list[tuple[int, int]] = []
        for sentence in sentences:
            places += [(len(windows), 0)] * self.with_summary
            windows.append([start])
            for word in sentence:
                if len(windows[-1]) + len(pieces_of[word]) >= self.longest:
                    windows.append([start])
                places.append((len(windows) - 1, len(windows[-1])))
                windows[-1] += pieces_of[word]
        sizes = np.array([len(window) + 1 for window in windows])
        pieces = padded([piece for window in windows for piece in (*window, end)], sizes)
        index = [1 + window * pieces.shape[1] + place for window, place in places]
        table_rows, piece_rows = np.unique(pieces, return_inverse=True)
        shaped = piece_rows.reshape(pieces.shape)
        return [padded(index, lengths + self.with_summary), table_rows, shaped, sizes]

    def _pieces(self, sentences: Sequence[Sequence[str]]) -> dict[str, list[int]]:
        if not (words := list(dict.fromkeys(chain.from_iterable(sentences)))):
            return {}
        # The space marks a word's start for byte-level tokenizers, and WordPiece ignores it.
        spaced = [f" {word}".encode(errors="replace").decode() for word in words]
        split = self.tokenizer(spaced, add_special_tokens=False, verbose=False)["input_ids"]
        most, unknown = min(_PIECES_PER_WORD, self.longest - 2), [self.tokenizer.unk_token_id]
        return {word: pieces[:most] or unknown for word, pieces in zip(words, split, strict=True)}

    def forward(self, *prepared: Tensor) -> Embedded:
        index, table_rows, pieces, sizes = prepared
        # A sparse gradient spares the optimizer the 30,000 pieces that the batch does not use.
        table = self.transformer.get_input_embeddings().weight
        inputs = F.embedding(pieces, F.embedding(table_rows, table, sparse=True))
        width = pieces.shape[1]
        real = torch.arange(width, device=pieces.device) < sizes[:, None]
        # A full mask is taken as it is; transformers would inspect a flat one from the host.
        mask = torch.where(real, 0.0, -1e4)[:, None, None].expand(-1, 1, width, width)
        mixed = has_bfloat16(pieces.device)
        with torch.autocast("cuda" if pieces.is_cuda else "cpu", torch.bfloat16, enabled=mixed):
            states = self.transformer(inputs_embeds=inputs, attention_mask=mask).last_hidden_state
        vectors = F.pad(states.float().flatten(0, 1), (0, 0, 1, 0))
        return Embedded(dropout(vectors, self.rate) if self.training else vectors, index)


@contextmanager
def _quietly() -> Iterator[None]:
    """Leave out transformers' report on the unused pretraining head, and its bars in a log."""
    from transformers import logging

    before, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    if not sys.stderr.isatty():
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(before)
        if bars:
            logging.enable_progress_bar()
