from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qrvet.model.reading.tables import read_table
from qrvet.model.study.rough_sets import find_reduct
from qrvet.model.trees.table import Attribute, Table
from support.sheets import save

# Pawlak's six patients, the usual first example. The second and fifth differ only in having flu.
FLU = """headache,muscle pain,temperature,flu
no,yes,high,yes
yes,no,high,yes
yes,yes,very high,yes
no,yes,normal,no
yes,no,high,no
no,yes,very high,yes
"""


def table_of(columns, labels):
    attributes = [Attribute(str(index)) for index in range(len(columns))]
    return Table(
        attributes, np.array(columns, float), Attribute("y", ("a", "b")), np.array(labels), np.ones(len(labels))
    )


def test_the_textbook_example(tmp_path):
    reduct = find_reduct(read_table(save(tmp_path / "flu.csv", FLU)))
    assert reduct.dependency == pytest.approx(2 / 3)
    assert reduct.attributes == ["headache", "temperature"]
    assert [each.among_all for each in reduct.significances] == pytest.approx([0, 0, 0.75])
    assert [each.in_reduct for each in reduct.significances] == pytest.approx([0.25, None, 1])


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, None])] * 5, st.integers(0, 1)), min_size=1, max_size=25))
def test_a_reduct_loses_nothing_and_needs_all_that_it_has(rows):
    def settled(attributes):
        blocks = defaultdict(list)
        for row in rows:
            blocks[tuple(row[index] for index in attributes)].append(row[-1])
        return sum(len(labels) for labels in blocks.values() if len(set(labels)) == 1)

    *columns, labels = zip(*rows, strict=True)
    reduct, everything = find_reduct(table_of(columns, labels)), set(range(5))
    chosen, whole = set(map(int, reduct.attributes)), settled(everything)
    assert settled(chosen) == whole == round(reduct.dependency * len(rows))
    assert all(settled(chosen - {index}) < whole for index in chosen)
    lost = [whole - settled(everything - {index}) for index in range(5)]
    assert [each.among_all * whole for each in reduct.significances] == pytest.approx(lost)


def test_a_row_number_is_binned_so_it_settles_nothing():
    labels = np.arange(200) % 2
    assert find_reduct(table_of([np.arange(200), labels], labels)).attributes == ["1"]
