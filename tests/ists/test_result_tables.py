import csv
import io
import math

from ists.intervals import Estimate
from ists.result_tables import Table

TABLE = Table(
    "Of a_b",
    ("System", "F1", "p"),
    [["=1+1", Estimate(0.5, -0.25, 0.75), 0.0005], ["[50%] \\input{x} &\n$", Estimate(*[math.nan] * 3), 1.0]],
    ["On 100% of the pairs."],
)


def test_csv_has_a_column_for_each_end_and_no_formula():
    assert list(csv.reader(io.StringIO(TABLE.as_csv().removeprefix("\ufeff")))) == [
        ["System", "F1", "F1 low", "F1 high", "p", "Notes"],
        ["'=1+1", "0.5", "-0.25", "0.75", "0.0005", "On 100% of the pairs."],
        ["[50%] \\input{x} &\n$", "", "", "", "1.0", "On 100% of the pairs."],
    ]


def test_names_stay_text_in_latex():
    lines = [line.strip() for line in TABLE.as_latex().splitlines()]
    assert r"=1+1 & $0.500$ {\tiny $[-0.250, 0.750]$} & $<0.001$ \\" in lines
    assert r"{[}50\%{]} \textbackslash{}input\{x\} \& \$ & -- & $1.000$ \\" in lines
    assert r"\caption{Of a\_b. On 100\% of the pairs.}" in lines
