"""Time SimAlign. This file runs in SimAlign's own virtual environment, so it imports nothing of Ligature's.

It reads {"model", "warm_up", "pairs"} as JSON, and prints the seconds that the pairs took.
"""

import json
import sys
import time

if __name__ == "__main__":
    from simalign import SentenceAligner

    request = json.load(sys.stdin)
    # Itermax is one of the three matchings that SimAlign runs by default. Running it alone favours SimAlign.
    aligner = SentenceAligner(model=request["model"], token_type="bpe", matching_methods="i")
    for tokens1, tokens2 in request["warm_up"]:
        aligner.get_word_aligns(tokens1, tokens2)
    start = time.perf_counter()
    for tokens1, tokens2 in request["pairs"]:
        aligner.get_word_aligns(tokens1, tokens2)
    print(time.perf_counter() - start)
