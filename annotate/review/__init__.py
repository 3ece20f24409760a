"""People's work on pairs: the queue, revisions, gold and adjudication."""
