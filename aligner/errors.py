"""What can go wrong with a model, in words for the user. Imports no torch."""


class ModelError(Exception):
    """A model cannot be found, loaded, trained or applied."""


class PairTooLong(ModelError):
    """A pair is past a model's limit. It is refused whole, never truncated."""

    def __init__(self, pair_id: str | None, reason: str) -> None:
        super().__init__(pair_id, reason)
        self.pair_id = pair_id
        self.reason = reason

    def __str__(self) -> str:
        return f"{'A pair' if self.pair_id is None else f'Pair {self.pair_id}'} is too long: {self.reason}."
