"""The multilingual aligner: words, edits or chunks, in any two languages that its encoder knows."""
