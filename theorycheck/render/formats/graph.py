"""Places for the nodes of a dependency graph, in layers from the top, and the curves between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mean

from theorycheck.render.document import Node

HEIGHT, STEP, GAP, LETTER, LONGEST = 26, 54, 12, 8.4, 24


@dataclass(frozen=True)
class Placed:
    node: Node
    label: str
    x: float
    y: float
    width: float


@dataclass(frozen=True)
class Drawing:
    nodes: Sequence[Placed]
    edges: Sequence[str]
    width: float
    height: float


def _reach(nodes: Sequence[Node]) -> dict[str, set[str]]:
    """All that each node rests on."""
    uses = {node.id: node.uses for node in nodes}
    found = {}
    for id in uses:
        reached = [used for used in uses[id] if used in uses]
        for used in reached:
            reached += [further for further in uses[used] if further in uses and further not in reached]
        found[id] = set(reached)
    return found


def drawings(nodes: Sequence[Node]) -> list[Drawing]:
    """One for each connected part, so that they can wrap on a narrow screen."""
    reach, parts = _reach(nodes), list[set[str]]()
    for node in nodes:
        tied = {node.id, *reach[node.id]}
        parts = [*(part for part in parts if not part & tied), tied.union(*(part for part in parts if part & tied))]
    return [_drawing([node for node in nodes if node.id in part], reach) for part in sorted(parts, key=len)[::-1]]


def _drawing(nodes: Sequence[Node], reach: dict[str, set[str]]) -> Drawing:
    depth: dict[str, int] = {}
    above: dict[str, list[str]] = {}
    for node in sorted(nodes, key=lambda node: len(reach[node.id])):
        used = [u for u in dict.fromkeys(node.uses) if u in depth]  # which leaves out the edge that closes a cycle
        above[node.id] = [u for u in used if not any(u in reach[v] and v not in reach[u] for v in used)]
        depth[node.id] = 1 + max((depth[u] for u in used), default=-1)
    # An edge that skips a layer gets a slot of its own there, so that it passes between the nodes.
    routes = [[u, *((u, v, k) for k in range(depth[u] + 1, depth[v])), v] for v in above for u in above[v]]
    layers: list[list[object]] = [[n.id for n in nodes if depth[n.id] == k] for k in range(max(depth.values()) + 1)]
    for route in routes:
        for k, slot in enumerate(route[1:-1], depth[str(route[0])] + 1):
            layers[k].append(slot)
    labels = {n.id: n.id if len(n.id) <= LONGEST else n.id[: LONGEST - 1] + "…" for n in nodes}
    widths: dict[object, float] = {id: LETTER * len(label) + 34 for id, label in labels.items()}
    total = max(sum(widths.get(slot, 4) + GAP for slot in layer) for layer in layers)
    links = [pair for route in routes for pair in pairwise(route)]
    xs: dict[object, float] = {}
    for k in (*range(len(layers)), *range(len(layers) - 2, -1, -1), *range(1, len(layers))):
        near = {
            s: [xs[b if a == s else a] for a, b in links if s in (a, b) and (b if a == s else a) in xs]
            for s in layers[k]
        }
        layers[k].sort(key=lambda slot: mean(near[slot] or [total / 2]))
        left = (total - sum(widths.get(slot, 4) + GAP for slot in layers[k])) / 2
        for slot in layers[k]:
            xs[slot], left = left + (widths.get(slot, 4) + GAP) / 2, left + widths.get(slot, 4) + GAP
    edges = []
    for route in routes:
        y, bend = depth[str(route[0])] * STEP + HEIGHT + 2, (STEP - HEIGHT) / 2
        path = f"M{xs[route[0]]:.1f} {y}"
        for a, b in pairwise(route):
            last = b is route[-1]
            path += f" C{xs[a]:.1f} {y + bend} {xs[b]:.1f} {y + bend - 5} {xs[b]:.1f} {y + 2 * bend - 6}"
            path += " v5 m-3.5 -5 l3.5 5 l3.5 -5" if last else f" v{HEIGHT + 6}"
            y += STEP
        edges.append(path)
    placed = [Placed(n, labels[n.id], xs[n.id], depth[n.id] * STEP + 2, widths[n.id]) for n in nodes]
    return Drawing(placed, edges, total, (len(layers) - 1) * STEP + HEIGHT + 4)
