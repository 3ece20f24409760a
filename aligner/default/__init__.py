"""The default aligner: a joint encoder, the gated pointer with rules, Sinkhorn, and ILP decoding."""
