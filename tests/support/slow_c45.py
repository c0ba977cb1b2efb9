"""C4.5 in the slowest and plainest way: lists, loops and recursion. The fast one is checked against it."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import NormalDist

import numpy as np

EPSILON = 1e-6


@dataclass
class Node:
    class_weights: list[float]
    test: tuple | None = None  # (attribute, "<=" or "each" or "=", operand)
    children: list["Node"] = field(default_factory=list)


def f(x):
    return x * math.log2(x) if x >= EPSILON else 0.0


def information(weights):
    return f(sum(weights)) - sum(map(f, weights))


def at_least(a, b):
    return b - a < EPSILON


def scan(scores):
    best, winner = 0, None
    for index, score in enumerate(scores):
        if score - best > EPSILON:
            best, winner = score, index
    return winner


def errors(class_weights):
    return sum(class_weights) - class_weights[scan(class_weights) or 0]


def leaves(node):
    return [leaf for child in node.children for leaf in leaves(child)] if node.children else [node]


class SlowC45:
    """Rows are (values, class, weight)."""

    def __init__(self, table, options):
        self.table, self.options = table, options
        self.all_rows = list(zip(table.rows().tolist(), table.labels.tolist(), table.weights.tolist(), strict=True))
        self.rows = [row for row in self.all_rows if row[1] >= 0]

    def tree(self):
        root = self.grow(self.rows)
        self.collapse(root)
        if self.options.pruned:
            self.prune(root, self.rows)
        return root

    def weigh(self, rows):
        weights = [0.0] * len(self.table.classes)
        for _, label, weight in rows:
            weights[label] += weight
        return weights

    def branch(self, test, value):
        _, kind, operand = test
        return int(value) if kind == "each" else int(value > operand if kind == "<=" else value != operand)

    def known_branches(self, test, rows):
        branches = [[] for _ in range(len(self.table.attributes[test[0]].values) if test[1] == "each" else 2)]
        for row in rows:
            if not math.isnan(row[0][test[0]]):
                branches[self.branch(test, row[0][test[0]])].append(row)
        return branches

    def split(self, test, rows):
        branches = self.known_branches(test, rows)
        weights = [sum(self.weigh(branch)) for branch in branches]
        for branch, weight in zip(branches, weights, strict=True):
            share = weight / sum(weights) if sum(weights) >= EPSILON else 1 / len(branches)
            if share > EPSILON:
                branch += [(values, label, w * share) for values, label, w in rows if math.isnan(values[test[0]])]
        return branches

    def score(self, tables, total, charge=0.0):
        """Give the gain and the gain ratio of branches with these class weights."""
        known = [sum(column) for column in zip(*tables, strict=True)]
        gain = (information(known) - sum(map(information, tables))) / total - charge
        split = information([*map(sum, tables), total - sum(known)])
        return gain, gain / (split / total) if split >= EPSILON else 0.0

    def nominal_offer(self, attribute, rows, total):
        def weighed(test):
            tables = [self.weigh(branch) for branch in self.known_branches(test, rows)]
            usable = sum(at_least(sum(table), self.options.min_leaf) for table in tables) >= 2
            return (*self.score(tables, total), test) if usable else None

        if not self.options.binary:
            return weighed((attribute, "each", 0))
        offers = [weighed((attribute, "=", value)) for value in range(len(self.table.attributes[attribute].values))]
        best = offers[0] or (0.0, 0.0, None)
        for offer in filter(None, offers):
            if offer[1] - best[1] > EPSILON:
                best = offer
        return best if any(offers) else None

    def min_side(self, known_weight):
        least = 0.1 * known_weight / len(self.table.classes)
        return self.options.min_leaf if at_least(self.options.min_leaf, least) else min(least, 25)

    def cuts(self, attribute, known, least):
        """List each cut's class weights on both sides, and its midpoint."""
        below, above, cuts = self.weigh([]), self.weigh(known), []
        for (values, label, weight), (next_values, _, _) in pairwise(known):
            below[label] += weight
            above[label] -= weight
            low, high = values[attribute], next_values[attribute]
            if low + 1e-5 < high and at_least(sum(below), least) and at_least(sum(above), least):
                cuts.append(([below.copy(), above.copy()], low if (low + high) / 2 == high else (low + high) / 2))
        return cuts

    def numeric_offer(self, attribute, rows, total):
        known = sorted((row for row in rows if not math.isnan(row[0][attribute])), key=lambda row: row[0][attribute])
        least = self.min_side(sum(self.weigh(known)))
        cuts = self.cuts(attribute, known, least)
        winner = scan(self.score(tables, total)[0] for tables, _ in cuts)
        if 2 * least - len(known) > EPSILON or winner is None:
            return None
        tables, middle = cuts[winner]
        gain, ratio = self.score(tables, total, charge=math.log2(len(cuts)) / total)
        return (gain, ratio, (attribute, "<=", self.lowered(attribute, middle))) if gain >= EPSILON else None

    def lowered(self, attribute, middle):
        return max(row[0][attribute] for row in self.all_rows if row[0][attribute] <= middle)

    def choose(self, rows, total):
        attributes = self.table.attributes
        offers = [
            (self.numeric_offer if attribute.values is None else self.nominal_offer)(index, rows, total)
            for index, attribute in enumerate(attributes)
        ]
        many = [bool(each.values) and at_least(len(each.values), 0.3 * len(self.all_rows)) for each in attributes]
        gains = [
            offer[0] for offer, left_out in zip(offers, many, strict=True) if offer and (all(many) or not left_out)
        ]
        if not gains:
            return None
        winner = scan(offer[1] if offer and offer[0] >= sum(gains) / len(gains) - 1e-3 else 0 for offer in offers)
        return None if winner is None else offers[winner][2]

    def grow(self, rows):
        node = Node(self.weigh(rows))
        total = sum(node.class_weights)
        if 2 * self.options.min_leaf - total <= EPSILON and errors(node.class_weights) >= EPSILON:
            node.test = self.choose(rows, total)
        if node.test:
            node.children = [self.grow(branch) for branch in self.split(node.test, rows)]
        return node

    def collapse(self, node):
        if sum(errors(leaf.class_weights) for leaf in leaves(node)) >= errors(node.class_weights) - 1e-3:
            node.test, node.children = None, []
        for child in node.children:
            self.collapse(child)

    def added_errors(self, n, e):
        confidence = np.float32(self.options.confidence)
        if confidence > 0.5:
            return 0.0
        if e < 1:
            base = n * (1 - float(confidence) ** (1 / n))
            return base + e * (self.added_errors(n, 1) - base)
        if e + 0.5 >= n:
            return max(n - e, 0)
        z, p = NormalDist().inv_cdf(float(np.float32(1) - confidence)), (e + 0.5) / n
        return n * (p + z * z / (2 * n) + z * math.sqrt(p / n - p * p / n + z * z / (4 * n * n))) / (1 + z * z / n) - e

    def pessimistic(self, class_weights):
        n, e = sum(class_weights), errors(class_weights)
        return e + self.added_errors(n, e) if n >= EPSILON else 0.0

    def renewed(self, node, rows):
        branches = self.split(node.test, rows) if node.test else []
        return Node(self.weigh(rows), node.test, list(map(self.renewed, node.children, branches)))

    def estimate(self, node):
        return sum(self.pessimistic(leaf.class_weights) for leaf in leaves(node))

    def prune(self, node, rows):
        if not node.test:
            return
        for child, branch in zip(node.children, self.split(node.test, rows), strict=True):
            self.prune(child, branch)
        largest = node.children[0]
        for child in node.children:
            if at_least(sum(child.class_weights), sum(largest.class_weights)):
                largest = child
        raised = self.renewed(largest, rows)
        as_leaf, as_tree = self.pessimistic(node.class_weights), self.estimate(node)
        as_branch = self.estimate(raised) if self.options.raising else math.inf
        if at_least(as_tree + 0.1, as_leaf) and at_least(as_branch + 0.1, as_leaf):
            node.test, node.children = None, []
        elif at_least(as_tree + 0.1, as_branch):
            node.test, node.children = raised.test, raised.children
            self.prune(node, rows)

    def distribution(self, node, values):
        total = sum(node.class_weights)
        if node.test and math.isnan(values[node.test[0]]):
            filled = [child for child in node.children if sum(child.class_weights) >= EPSILON]
            return sum(sum(child.class_weights) / total * self.distribution(child, values) for child in filled)
        if node.test:
            child = node.children[self.branch(node.test, values[node.test[0]])]
            if sum(child.class_weights) >= EPSILON:
                return self.distribution(child, values)
        return np.array(node.class_weights) / total


def assert_same_tree(tree, root):
    """Compare a flat tree with a reference's, node by node."""
    nodes = [root]
    for node in nodes:
        nodes += node.children
    assert tree.child_count.tolist() == [len(node.children) for node in nodes]
    assert tree.attribute.tolist() == [node.test[0] if node.test else -1 for node in nodes]
    assert tree.threshold.tolist() == [node.test[2] if node.test else 0 for node in nodes]
    np.testing.assert_allclose(tree.class_weights, [node.class_weights for node in nodes], rtol=1e-9, atol=1e-5)
