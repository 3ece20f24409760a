"""A graph of three edges."""

EDGES = [("IsA", "heron", "bird"), ("Synonym", "dawn", "daybreak"), ("Antonym", "arrive", "depart")]


def write_conceptnet(folder):
    path = folder / "conceptnet.csv"
    path.write_text(
        "".join(f'/a/x\t/r/{name}\t/c/en/{one}\t/c/en/{two}\t{{"weight": 1}}\n' for name, one, two in EDGES)
    )
    return path
