"""A scheme's own labels for links that an aligner has found: from the SemEval types, and from a project's gold."""
