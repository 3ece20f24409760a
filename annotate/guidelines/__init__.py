"""What a project tells its annotators: the text, its versions, and the gold pairs that are drawn in it."""
