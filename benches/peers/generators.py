"""The peers' generators, at a mean degree of 10."""

from collections.abc import Callable, Iterator

import igraph
import networkit
import rustworkx
from timing import Peer

MODELS = ["er", "er-directed", "ws", "ws-connected", "ba", "planted"]


def arguments(model: str, n: int) -> list[str]:
    """For the `generate` example."""
    p = 10 / (n - 1)
    options = {
        "er": f"er --p {p}",
        "er-directed": f"er --p {p} --directed",
        "ws": "ws --k 10 --p 0.1",
        "ws-connected": "ws --k 10 --p 0.1 --connected",
        "ba": "ba --m 5",
        "planted": f"planted --groups 4 --p {2.5 * p} --p-out {0.5 * p}",
    }
    return [*options[model].split(), "--nodes", str(n)]


def generators(model: str, n: int) -> Iterator[Peer]:
    """Each call returns its graph's edge count, which must be near ours."""
    p, kit, graph = 10 / (n - 1), networkit.generators, igraph.Graph
    blocks = [[2.5 * p if i == j else 0.5 * p for j in range(4)] for i in range(4)]
    calls: dict[str, dict[str, Callable[[], int]]] = {
        "er": {
            "igraph": lambda: graph.Erdos_Renyi(n, p).ecount(),
            "NetworKit": lambda: kit.ErdosRenyiGenerator(n, p).generate().numberOfEdges(),
            "rustworkx": lambda: rustworkx.undirected_gnp_random_graph(n, p).num_edges(),
        },
        "er-directed": {
            "igraph": lambda: graph.Erdos_Renyi(n, p, directed=True).ecount(),
            "NetworKit": lambda: kit.ErdosRenyiGenerator(n, p, True).generate().numberOfEdges(),
            "rustworkx": lambda: rustworkx.directed_gnp_random_graph(n, p).num_edges(),
        },
        "ws": {
            "igraph": lambda: graph.Watts_Strogatz(1, n, 5, 0.1).ecount(),
            "NetworKit": lambda: kit.WattsStrogatzGenerator(n, 5, 0.1).generate().numberOfEdges(),
        },
        "ws-connected": {
            "igraph": lambda: (
                (drawn := graph.Watts_Strogatz(1, n, 5, 0.1)).ecount() * drawn.is_connected()
            )
        },
        "ba": {
            "igraph": lambda: graph.Barabasi(n, 5).ecount(),
            "NetworKit": lambda: kit.BarabasiAlbertGenerator(5, n).generate().numberOfEdges(),
            "rustworkx": lambda: rustworkx.barabasi_albert_graph(n, 5).num_edges(),
        },
        "planted": {"igraph": lambda: graph.SBM(blocks, [n // 4] * 4).ecount()},
    }
    for name, call in calls[model].items():
        yield Peer(name, call, lambda count: [count], tolerance=4 / n**0.5)
