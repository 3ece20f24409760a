"""Choose the heaviest set of links that uses no chunk twice (Tekumalla and Sharmistha, section 2.1).

A group of conflicting candidates with at most `EXACT_UP_TO` members after pruning, as ordinary sentences
give, is solved exactly unless it exhausts the solver's node limit. Larger groups are cut down first.
Work is bounded by counts and never by the clock, so the same candidates always give the same links.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

#: A group of conflicting candidates up to this size goes to the integer solver whole.
EXACT_UP_TO = 150
#: In a larger group, each chunk puts forward this many of its best candidates of each shape.
_KEPT_PER_CHUNK = 4
_MAX_NODES = 100
#: HiGHS options. These searches pay off on large models; here they would take most of the time.
_WITHOUT_COSTLY_SEARCHES = {
    "mip_heuristic_run_feasibility_jump": False,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_allow_restart": False,
    "mip_pscost_minreliable": 0,
}
_TOLERANCE = 1e-6


class Candidate(NamedTuple):
    """A possible link between chunks (sorted indices, not necessarily adjacent), and what it is worth."""

    source: tuple[int, ...]
    target: tuple[int, ...]
    weight: float

    @property
    def chunks(self) -> tuple[int, ...]:
        """Both sides in one numbering: sentence 2's chunks are the negative numbers."""
        return (*self.source, *(~chunk for chunk in self.target))


def subsets(chunks: Iterable[int], max_size: int) -> list[tuple[int, ...]]:
    """Every non-empty subset of at most `max_size` chunks, the smallest first."""
    chunks = sorted(chunks)
    return [subset for size in range(1, max_size + 1) for subset in combinations(chunks, size)]


def tokens_of(spans: Sequence[range], chunks: Iterable[int]) -> tuple[int, ...]:
    """The token indices of one side of a link."""
    return tuple(token for chunk in sorted(chunks) for token in spans[chunk])


def choose_links(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The candidates of greatest total weight that share no chunk, in the order of sentence 1.

    Leaving a chunk unaligned is worth 0, so a candidate whose weight is not positive is never chosen.
    """
    ranked = sorted((candidate for candidate in candidates if candidate.weight > 0), key=_rank)
    chosen, contested = _take_certain(_undominated(ranked))
    for group in _conflict_groups(contested):
        chosen.extend(_best_of(group))
    return sorted(chosen)


def _rank(candidate: Candidate) -> tuple[float, int, Candidate]:
    return -candidate.weight, len(candidate.source) + len(candidate.target), candidate


def _total(candidates: Iterable[Candidate]) -> float:
    return sum(candidate.weight for candidate in candidates)


def _greedy(ranked: Iterable[Candidate]) -> list[Candidate]:
    taken: list[Candidate] = []
    used: set[int] = set()
    for candidate in ranked:
        if used.isdisjoint(candidate.chunks):
            used.update(candidate.chunks)
            taken.append(candidate)
    return taken


def _by_chunk(ranked: Iterable[Candidate]) -> dict[int, list[Candidate]]:
    users = defaultdict(list)
    for candidate in ranked:
        for chunk in candidate.chunks:
            users[chunk].append(candidate)
    return users


def _undominated(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Drop repeats, and links that are worth no more than one-to-one links among their own chunks."""
    unique: dict[tuple[tuple[int, ...], tuple[int, ...]], Candidate] = {}
    for candidate in ranked:
        unique.setdefault((candidate.source, candidate.target), candidate)

    def beats_its_parts(link: Candidate) -> bool:
        parts = (unique.get(((i,), (j,))) for i in link.source for j in link.target)
        return link.weight > _total(_greedy(sorted((p for p in parts if p and p is not link), key=_rank)))

    return [link for link in unique.values() if len(link.source) + len(link.target) == 2 or beats_its_parts(link)]


def _take_certain(ranked: list[Candidate]) -> tuple[list[Candidate], list[Candidate]]:
    """Take each candidate that outweighs all it could displace; return those and the ones still open."""
    certain: list[Candidate] = []
    while True:
        users = _by_chunk(ranked)
        used: set[int] = set()
        for candidate in _greedy(ranked):
            rivals = (next((r for r in users[chunk] if r is not candidate), None) for chunk in candidate.chunks)
            if candidate.weight >= _total(rival for rival in rivals if rival):
                certain.append(candidate)
                used.update(candidate.chunks)
        if not used:
            return certain, ranked
        ranked = [candidate for candidate in ranked if used.isdisjoint(candidate.chunks)]


def _conflict_groups(ranked: Sequence[Candidate]) -> list[list[Candidate]]:
    """Split the candidates into groups that share no chunk, each still ranked."""
    parent: dict[int, int] = {}

    def root(chunk: int) -> int:
        while parent.setdefault(chunk, chunk) != chunk:
            parent[chunk] = parent[parent[chunk]]
            chunk = parent[chunk]
        return chunk

    for candidate in ranked:
        first, *others = candidate.chunks
        for chunk in others:
            parent[root(chunk)] = root(first)
    groups = defaultdict(list)
    for candidate in ranked:
        groups[root(candidate.chunks[0])].append(candidate)
    return list(groups.values())


def _best_of(group: list[Candidate]) -> list[Candidate]:
    greedy = _greedy(group)
    if _total(greedy) >= _upper_bound(group) - 1e-12:
        return greedy
    shortlist = group if len(group) <= EXACT_UP_TO else _shortlist(group)
    relaxed = _solve(shortlist, integer=False)
    solutions = [relaxed]
    if any(share < 1 - _TOLERANCE for share in relaxed.values()):
        # The relaxation uses no more candidates than there are chunks, which leaves a small integer problem.
        solutions.append(_solve(shortlist if len(shortlist) <= EXACT_UP_TO else list(relaxed), integer=True))
    rounded = (_greedy((*sorted(shares, key=shares.__getitem__, reverse=True), *group)) for shares in solutions)
    return max(greedy, *rounded, key=_total)


def _upper_bound(group: Sequence[Candidate]) -> float:
    """No choice is worth more than every chunk of one sentence getting its best share of a link."""
    sources: dict[int, float] = {}
    targets: dict[int, float] = {}
    for candidate in group:
        for best, side in ((sources, candidate.source), (targets, candidate.target)):
            for chunk in side:
                best[chunk] = max(best.get(chunk, 0.0), candidate.weight / len(side))
    return min(sum(sources.values()), sum(targets.values()))


def _shortlist(ranked: Sequence[Candidate]) -> list[Candidate]:
    places: defaultdict[tuple[int, int, int], int] = defaultdict(int)
    kept = []
    for candidate in ranked:
        keys = [(chunk, len(candidate.source), len(candidate.target)) for chunk in candidate.chunks]
        if any(places[key] < _KEPT_PER_CHUNK for key in keys):
            kept.append(candidate)
            for key in keys:
                places[key] += 1
    return kept


def _solve(candidates: Sequence[Candidate], *, integer: bool) -> dict[Candidate, float]:
    """The candidates used by the ILP's solution, or by that of its linear relaxation, with their shares."""
    import pulp

    problem = pulp.LpProblem("links", pulp.LpMaximize)
    category = pulp.LpInteger if integer else pulp.LpContinuous
    variables = {link: problem.add_variable(f"z{number}", 0, 1, category) for number, link in enumerate(candidates)}
    problem += pulp.LpAffineExpression((variable, float(link.weight)) for link, variable in variables.items())
    for users in _by_chunk(candidates).values():
        if len(users) > 1:
            problem += pulp.LpAffineExpression((variables[link], 1) for link in users) <= 1
    solver = pulp.HiGHS(msg=False, gapRel=0, mip_max_nodes=_MAX_NODES, **_WITHOUT_COSTLY_SEARCHES)
    # The steps of `problem.solve`, which raises KeyError when HiGHS stops at its node limit.
    solver.createAndConfigureSolver(problem)
    solver.buildSolverModel(problem)
    solver.callSolver(problem)
    values = problem.solverModel.getSolution().col_value
    return {link: values[z.index] for link, z in variables.items() if values[z.index] > _TOLERANCE}
