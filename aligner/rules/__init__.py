"""The logic rules that push chunks towards a link, each with its reasons in words."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from aligner.parsing import ParsedPair
from aligner.rules.related import R1
from aligner.rules.rule import Cell, Finding, Matrix, Rule
from aligner.rules.syntax import R2
from ists.suggestions import Evidence
from knowledge.graph import Graph

__all__ = ["R1", "R2", "RULES", "Finding", "Findings", "Rule", "any_rule", "apply_rules", "evidence_for"]

RULES = (R1, R2)

#: One pair's findings, by rule name.
Findings = Mapping[str, Finding]


def apply_rules(batch: Sequence[ParsedPair], graph: Graph | None, rules: Sequence[Rule] = ()) -> list[Findings]:
    """Apply `rules`, or all, to chunked pairs. A store that is down raises `StoreUnavailable`: no rule is skipped."""
    found = {rule.name: rule.antecedent(batch, graph) for rule in rules or RULES}
    return [{name: findings[i] for name, findings in found.items()} for i in range(len(batch))]


def any_rule(findings: Findings) -> Matrix:
    """(n, m): 1 where any antecedent holds. This is m in θ' = θ + ρm (Maji et al., eq. 11)."""
    matrix: Matrix = np.maximum.reduce([finding.matrix for finding in findings.values()])
    return matrix


def evidence_for(findings: Findings, cells: Iterable[Cell]) -> tuple[Evidence, ...]:
    """The reasons for a link that covers these (chunk 1, chunk 2) cells, each once."""
    cells = list(cells)
    reasons = (reason for finding in findings.values() for cell in cells for reason in finding.evidence.get(cell, ()))
    return tuple(dict.fromkeys(reasons))
