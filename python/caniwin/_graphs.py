"""The values that a graph may be, as its edges and lone vertices."""

from __future__ import annotations

from typing import Any

from ._errors import InputTypeError
from ._plain import NETWORKX_VIEWS, is_array, is_from, items

_UNDIRECTED_VIEWS = "EdgeView EdgeDataView MultiEdgeView MultiEdgeDataView"


def edges_and_vertices(value: Any, kind: str) -> list[Any]:
    """`kind` is "graph", "tree" or "digraph"."""
    if is_from("networkx", "Graph", value):
        return _of_network(value, kind)
    if is_from(NETWORKX_VIEWS, "OutEdgeView OutEdgeDataView", value):
        return _of_edge_view(value, kind)
    if isinstance(value, bytes | bytearray):
        raise InputTypeError("bytes are no graph: networkx.from_graph6_bytes reads graph6")
    found = items(value, "a list of edges or a graph of networkx")
    if is_array(value) and found:
        _require_edges(value.shape, found)
    return found


def _of_network(network: Any, kind: str) -> list[Any]:
    if network.is_directed() and kind == "graph":
        raise _has_directions()
    if not network.is_directed() and kind == "digraph":
        network = network.to_directed()
    for vertex in network.nodes:
        # A tuple would pass for an edge.
        if not hasattr(vertex, "__index__"):
            raise no_vertex(vertex)
    return [*network.nodes, *_single_edges(network.edges())]


def _of_edge_view(view: Any, kind: str) -> list[Any]:
    is_directed = not is_from(NETWORKX_VIEWS, _UNDIRECTED_VIEWS, view)
    if is_directed and kind == "graph":
        raise _has_directions()
    if not is_directed and kind == "digraph":
        raise InputTypeError("these edges have no direction: pass their graph, to have both")
    # Called, the view of a multigraph leaves out the keys.
    return _single_edges(view() if callable(view) else view)


def _single_edges(view: Any) -> list[Any]:
    """The solver would merge the parallel edges of a multigraph."""
    edges = list(view)
    # An edge that comes with its attributes is refused later.
    pairs = [edge for edge in edges if len(edge) == 2]
    if len(set(pairs)) < len(pairs):
        raise InputTypeError(
            "the game's graph has no parallel edges: networkx.Graph or DiGraph merges them"
        )
    return edges


def _require_edges(shape: tuple[int, ...], rows: list[Any]) -> None:
    """An array of numbers is only a graph in one way if it has two columns and is no matrix."""
    if len(shape) == 1:
        is_edges = not all(hasattr(row, "__index__") for row in rows)
    elif shape == (2, 2):
        is_edges = any(isinstance(end, int) and end > 1 for row in rows for end in row)
    else:
        is_edges = shape[1:] == (2,)
    if not is_edges:
        raise InputTypeError(
            f"an array of shape {shape} is a graph in more than one way: pass a list of edges and "
            "lone vertices, or for an adjacency matrix networkx.from_numpy_array(matrix)"
        )


def _has_directions() -> InputTypeError:
    return InputTypeError(
        "the game's graph has no directions: networkx's to_undirected() drops them, and rules "
        "with a `digraph` keep them"
    )


def no_vertex(value: object) -> InputTypeError:
    return InputTypeError(
        "expected vertices that are integers from 0 up, as "
        f"networkx.convert_node_labels_to_integers makes them, not {repr(value)[:60]}"
    )
