"""The pages on which people link chunks: annotating and adjudicating."""
