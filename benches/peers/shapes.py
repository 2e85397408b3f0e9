"""Graphs of awkward shapes, each with about a given number of edges."""

import math
import random
from collections.abc import Callable, Iterable

import igraph
from graphs import Graph


def grid(edges: int) -> list[tuple[int, int]]:
    side = round(math.sqrt(edges / 2))
    return list(igraph.Graph.Lattice([side, side], circular=False).get_edgelist())


def geometric(edges: int) -> list[tuple[int, int]]:
    nodes = edges // 5
    return list(igraph.Graph.GRG(nodes, math.sqrt(10 / (math.pi * nodes))).get_edgelist())


def power_law(edges: int) -> list[tuple[int, int]]:
    return list(igraph.Graph.Barabasi(edges // 5, 5).get_edgelist())


SHAPES: dict[str, Callable[[int], Iterable[tuple[int, int]]]] = {
    "32 nodes": lambda edges: igraph.Graph.Erdos_Renyi(n=edges // 3, m=edges).get_edgelist(),
    "grid": grid,
    "path": lambda edges: ((node, node + 1) for node in range(edges)),
    "tree": lambda edges: ((random.randrange(node), node) for node in range(1, edges + 1)),
    "star": lambda edges: ((0, leaf) for leaf in range(1, edges + 1)),
    "clique": lambda edges: igraph.Graph.Full(round(math.sqrt(2 * edges))).get_edgelist(),
    "geometric": geometric,
    "power-law": power_law,
    "directed power-law": lambda edges: igraph.Graph.Static_Power_Law(
        edges // 5, edges, 2.5, 2.5
    ).get_edgelist(),
    "weighted grid": grid,
    "weighted power-law": power_law,
}


def shaped(shape: str, edges: int, times: int) -> Graph:
    """igraph draws from Python's generator, so the seed settles every shape."""
    random.seed(0)
    pairs = SHAPES[shape]((96 if shape == "32 nodes" else edges) * times)
    graph = Graph.of(shape, ((str(u), str(v)) for u, v in pairs), shape.startswith("directed"))
    return graph.with_random_lengths("random") if shape.startswith("weighted") else graph
