"""A translation model: its tokenizer, and its weights run in batches."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from sentencepiece import SentencePieceProcessor

from kouyi import models
from kouyi.boards import cores
from kouyi.errors import ModelError
from kouyi.translation.neural.runtime import Effort, Hypothesis, Runtime, Tokens, Views
from kouyi.translation.tokens import View, source_tokens
from kouyi.turn import Language

BATCH_TOKENS = 256
USUAL_HYPOTHESES = 4
WORKERS = min(cores(), 4)

T = TypeVar("T")


class Model:
    is_ours = True  # it knows the slots and the views

    def __init__(self, pieces: SentencePieceProcessor, runtime: Runtime, workers: int = WORKERS) -> None:
        self._pieces, self._runtime, self._workers = pieces, runtime, workers

    @classmethod
    def load(cls, folder: Path | None = None, cuda: bool = False, threads: int = 1) -> "Model":
        """The bundled one, or one that was trained from it."""
        folder = folder or models.locate("translator")
        pieces = read_pieces(folder / "sentencepiece.model")
        if cuda or not all((folder / name).exists() for name in ("encoder.onnx", "shared_vocabulary.json")):
            from kouyi.translation.neural.converted import Converted

            return cls(pieces, Converted(folder, cuda, WORKERS))
        from kouyi.translation.neural.graphs import Graphs

        return cls(pieces, Graphs(folder, threads), max(WORKERS // threads, 1))

    def source(self, text: str, target: Language, view: View = "word") -> list[str]:
        return source_tokens(self._pieces, text, target, view)

    def tokens(self, text: str) -> tuple[str, ...]:
        return tuple(self._pieces.encode(text, out_type=str))

    def output(self, text: str) -> tuple[str, ...]:
        """The tokens of a translation."""
        return self.tokens(text)

    def text(self, tokens: Tokens) -> str:
        return str(self._pieces.decode(list(tokens))).strip()

    def can_spell(self, text: str) -> bool:
        return self._pieces.unk_id() not in self._pieces.encode(text)

    def knows(self, word: str) -> bool:
        """Whether a word was so common in training that it is a single token."""
        return any(self._pieces.piece_to_id(piece) != self._pieces.unk_id() for piece in (word, f"▁{word}"))

    def decode(self, sources: Sequence[Views], target: Language, effort: Effort) -> list[list[Hypothesis]]:
        sizes = [len(views) * _size(max(views, key=len), effort.beam) for views in sources]
        return _batched(
            sizes, self._workers, lambda rows: self._runtime.decode([sources[row] for row in rows], target, effort)
        )

    def score(
        self, sources: Sequence[Tokens], outputs: Sequence[Sequence[Tokens]], target: Language
    ) -> list[list[float]]:
        """For each source, the log-probability of each of its outputs."""
        return _batched(
            [_size(source, len(own)) for source, own in zip(sources, outputs, strict=True)],
            self._workers,
            lambda rows: self._runtime.score([sources[row] for row in rows], [outputs[row] for row in rows], target),
        )


def read_pieces(path: Path) -> SentencePieceProcessor:
    try:
        pieces = SentencePieceProcessor()
        pieces.load_from_serialized_proto(path.read_bytes())
    except (OSError, RuntimeError) as error:
        raise ModelError(f"{path.parent} is not a translation model: it has no usable {path.name}.") from error
    return pieces


def _size(source: Tokens, hypotheses: int) -> int:
    """Each hypothesis has a cache of its own, so a source with many takes more of a batch."""
    return len(source) * max(hypotheses, USUAL_HYPOTHESES) // USUAL_HYPOTHESES


def _batched(sizes: Sequence[int], workers: int, run: Callable[[list[int]], list[T]]) -> list[T]:
    """Run on the sources' indices, in batches of like length, several at once if there are cores to spare."""
    batches = list(_batches(sizes))
    if len(batches) > 1:
        with ThreadPoolExecutor(workers) as pool:
            results = list(pool.map(run, batches))
    else:
        results = list(map(run, batches))
    by_row = {
        row: result for rows, own in zip(batches, results, strict=True) for row, result in zip(rows, own, strict=True)
    }
    return [by_row[row] for row in range(len(sizes))]


def _batches(sizes: Sequence[int]) -> Iterator[list[int]]:
    rows: list[int] = []
    for row in sorted(range(len(sizes)), key=sizes.__getitem__):
        if rows and (len(rows) + 1) * sizes[row] > BATCH_TOKENS:
            yield rows
            rows = []
        rows.append(row)
    if rows:
        yield rows
