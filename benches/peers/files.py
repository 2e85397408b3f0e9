"""A graph's file in each format, and the peers' readers and writers."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import igraph
import networkit
import numpy
import rustworkx
import scipy.io
from graphs import Graph
from timing import UNCHECKED, Peer


def save_matrix_market(graph: Graph, path: Path) -> None:
    kind = "real" if graph.lengths else "pattern"
    rows = [
        f"%%MatrixMarket matrix coordinate {kind} {'general' if graph.directed else 'symmetric'}"
    ]
    rows.append(f"{graph.nodes} {graph.nodes} {len(graph.pairs)}")
    for u, v, length in graph.weighted_pairs():
        row, column = (u, v) if graph.directed or u > v else (v, u)
        rows.append(f"{row + 1} {column + 1}" + f" {length!r}" * bool(graph.lengths))
    path.write_text("\n".join(rows) + "\n")


def save_matrix(graph: Graph, path: Path) -> None:
    matrix = graph.igraph.get_adjacency_sparse("weight" if graph.lengths else None)
    numpy.savetxt(path, matrix.toarray(), "%g", ",")


def save_set(graph: Graph, folder: Path) -> None:
    """A TUDataset folder, with a thousand copies of a small graph."""
    copies = 1000 if graph.nodes < 1000 and len(graph.pairs) < 1000 else 1
    arcs = numpy.array([*graph.pairs, *((v, u) for u, v in graph.pairs)]) + 1
    tables = {
        "A": numpy.concatenate([arcs + copy * graph.nodes for copy in range(copies)]),
        "graph_indicator": numpy.arange(1, copies + 1).repeat(graph.nodes),
        "node_labels": numpy.arange(copies * graph.nodes) % 3,
        "graph_labels": numpy.arange(copies) % 2,
    }
    folder.mkdir(exist_ok=True)
    for part, table in tables.items():
        numpy.savetxt(folder / f"SET_{part}.txt", table, "%d", ", ")


def load_set(folder: Path) -> list[Any]:
    return [numpy.loadtxt(file, int, delimiter=",", ndmin=1) for file in sorted(folder.iterdir())]


def set_readers(_: Graph, folder: Path) -> Iterator[Peer]:
    def split() -> list[Any]:
        arcs, graph_of, *_ = load_set(folder)
        arcs = arcs[arcs[:, 0] < arcs[:, 1]] - 1
        firsts = numpy.flatnonzero(numpy.diff(graph_of, prepend=0, append=0))
        parts = numpy.split(arcs, numpy.searchsorted(graph_of[arcs[:, 0]], graph_of[firsts[1:-1]]))
        return [
            igraph.Graph(int(end - first), part - first)
            for part, first, end in zip(parts, firsts[:-1], firsts[1:], strict=True)
        ]

    yield Peer("NumPy, igraph", split, tolerance=UNCHECKED)


def set_writers(_: Graph, folder: Path) -> Iterator[Peer]:
    tables, file = load_set(folder), f"{folder}.peer"

    def save() -> None:
        for table in tables:
            numpy.savetxt(file, table, "%d", ", ")

    yield Peer("NumPy", save, tolerance=UNCHECKED)


SAVERS: dict[str, Callable[[Graph, Path], None]] = {
    "list": Graph.write,
    "graphml": lambda graph, path: graph.igraph.write_graphml(str(path)),
    "gml": lambda graph, path: graph.igraph.write_gml(str(path)),
    "pajek": lambda graph, path: graph.igraph.write_pajek(str(path)),
    "mtx": save_matrix_market,
    "matrix": save_matrix,
    "tudataset": save_set,
}


def readers(format: str, graph: Graph, path: Path) -> Iterator[Peer]:
    """Each call gives the number of edges that it read. A matrix is made into a graph."""
    file, read, kit, directed = str(path), igraph.Graph, networkit.graphio, graph.directed
    list_reader = kit.EdgeListReader(" ", 0, directed=directed)
    mode = "directed" if directed else "lower"

    def from_matrix_market() -> int:
        matrix = scipy.io.mmread(file)
        kept = slice(None) if directed else matrix.row > matrix.col
        ends = matrix.row[kept].astype("uint64"), matrix.col[kept].astype("uint64")
        return int(networkit.GraphFromCoo(ends, graph.nodes, directed=directed).numberOfEdges())

    calls: dict[str, dict[str, Callable[[], int]]] = {
        "list": {
            "igraph": lambda: (
                read.Read_Ncol(file, directed=directed)
                if graph.lengths
                else read.Read_Edgelist(file, directed)
            ).ecount(),
            "NetworKit": lambda: list_reader.read(file).numberOfEdges(),
        },
        "graphml": {
            "igraph": lambda: read.Read_GraphML(file).ecount(),
            "rustworkx": lambda: rustworkx.read_graphml(file)[0].num_edges(),
        },
        "gml": {"igraph": lambda: read.Read_GML(file).ecount()},
        "pajek": {"igraph": lambda: read.Read_Pajek(file).ecount()},
        "mtx": {"SciPy, NetworKit": from_matrix_market},
        "matrix": {
            "NumPy, igraph": lambda: read.Weighted_Adjacency(
                numpy.loadtxt(file, delimiter=","), mode
            ).ecount()
        },
    }
    return (Peer(name, call, lambda count: [count]) for name, call in calls[format].items())


def writers(format: str, graph: Graph, path: Path) -> Iterator[Peer]:
    file, loaded, kit, kit_graph = f"{path}.peer", graph.igraph, networkit.graphio, graph.networkit
    calls: dict[str, dict[str, Callable[[], Any]]] = {
        "csv": {
            "igraph": lambda: (
                loaded.write_ncol(file, None) if graph.lengths else loaded.write_edgelist(file)
            ),
            "NetworKit": lambda: kit.EdgeListWriter(",", 0).write(kit_graph, file),
        },
        "graphml": {"igraph": lambda: loaded.write_graphml(file)},
        "dot": {"igraph": lambda: loaded.write_dot(file)},
    }
    return (Peer(name, call, tolerance=UNCHECKED) for name, call in calls[format].items())
