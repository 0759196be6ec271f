//! Graphs as contests, spreadsheets and other programs save them.

use serde_json::json;

use crate::inputs::{reads, refuses, showing};
use crate::run::{fails, rows};

#[test]
fn a_first_line_with_the_size_is_no_edge() {
    let graph = showing("graph");
    reads(&graph, "3 2\n1 2\n2 3\n", json!([[1, 2], [2, 3]]));
    reads(&graph, "4 3\n1 2\n1 3\n1 4\n", json!([[1, 2], [1, 3], [1, 4]]));
    reads(&graph, "5 2\n1 2\n2 3\n", json!([[1, 2], [2, 3], 4, 5]));
    reads(&graph, "4 2\n0 1\n1 2\n", json!([[0, 1], [1, 2], 3]));
    reads(&graph, "4\n1 4\n", json!([[1, 4], 2, 3]));
    reads(&showing("graph in 0.."), "5 1\n1 2\n", json!([[1, 2], 0, 3, 4]));
    reads(&showing("tree"), "3\n0 1\n1 2\n", json!([[0, 1], [1, 2]]));
}

#[test]
fn a_first_line_that_cannot_be_the_size_is_an_edge() {
    let path = json!([[1, 2], [2, 3], [3, 4]]);
    reads(&showing("graph"), "1 2\n2 3\n3 4\n", path);
    let star = json!([[1, 2], [2, 3], [2, 4]]);
    reads(&showing("tree"), "4 2\n1 2\n2 3\n", star.clone());
    for saved in [
        "4-2\n1 2\n2 3\n",
        "u v\n4 2\n1 2\n2 3\n",
        "from to\n4 2\n1 2\n2 3\n",
        "u,v\n4,2\n1,2\n2,3\n",
    ] {
        reads(&showing("graph"), saved, star.clone());
    }
}

#[test]
fn a_first_line_that_may_be_the_size_is_refused() {
    let graph = showing("graph");
    for saved in ["4 2\n1 2\n2 3\n", "4,2\n1,4\n1,3\n", "4 2\n0 1\n1 4\n"] {
        refuses(&graph, saved, "write `4-2` if it is an edge", 1);
    }
    for saved in ["3 0\n", "3 2\n2 1\n1 0\n", "3\n0 1\n1 2\n", "3\n2\n1 2\n2 3\n", "2\n7 8\n8 9\n"]
    {
        refuses(&graph, saved, "If it is the size of the graph", 1);
    }
    for saved in ["1\n4 3\n1 2\n2 3\n3 4\n", "4 3\n1 2\n2 3\n3 4\n2\n"] {
        refuses(&graph, saved, "`4 3` is ambiguous", 1);
    }
    refuses(&graph, "*Vertices 4\n\n*Edges\n1 2\n", "Pajek", 1);
    reads(&graph, "p edge 4 2\n1 2\n2 3\n", json!([[1, 2], [2, 3], 4]));
}

#[test]
fn edges_are_found_among_their_labels() {
    for saved in [
        "Roads, 2024 survey\n\nfrom,to\n1,2\n2,3\n",
        "Roads,\n,\nfrom,to\n1,2\n2,3\n,\n",
        "sep=;\nnode 1;node 2\n1;2\n2;3\n",
        "1,2,well-known\n2,3\n",
        "1 2 a long way\n2 3 {'weight': 4}\n",
        "name,u,v\nfirst,1,2\nsecond,2,3\n",
        ",0,1\n0,1,2\n1,2,3\n",
        "Id,Target,Source,Weight\n7,2,1,0.5\n9,3,2,1\n",
    ] {
        reads(&showing("digraph"), saved, json!([[1, 2], [2, 3]]));
    }
}

#[test]
fn a_damaged_edge_is_refused() {
    let graph = showing("graph");
    for saved in ["1,2\n,3\n", "1,2\n3,\n", "1\t2\n\t3\n", "from,to,weight\n1,,5\n"] {
        refuses(&graph, saved, "one end is empty", 2);
    }
    for saved in ["#N/A,3\n1,2", "NaN,3\n1,2", "about 1,3\n1,2", "1 2 7\n2 3 7\n", "1 2 and 3"] {
        refuses(&graph, saved, "no edge", 1);
    }
    refuses(&graph, "from\n1\n2\n", "there is no edge in it", 2);
}

#[test]
fn numbers_with_no_edge_are_refused_unless_they_are_surely_vertices() {
    fails("solve node-kayles 12", 2, "path:12");
    for word in ["[1,2]", "[0,0,1]"] {
        fails(&format!("solve node-kayles {word}"), 2, "ambiguous");
    }
    reads(&showing("graph"), "[12]", json!([12]));
    reads(&showing("graph"), "[1,2,3]", json!([1, 2, 3]));
}

#[test]
fn dimacs_may_have_weights_and_other_lines() {
    let saved = "c flow\np max 4 2\nn 1 s\nn 3 t\nd 2 L2\na 1 2 9\na 2 3 -4\n";
    reads(&showing("digraph"), saved, json!([[1, 2], [2, 3], 4]));
    let graph = showing("graph");
    refuses(&graph, "p edge 3 2\ne 1 2\n", "promises 2 edges, but there are 1", 1);
    refuses(&graph, "p edge 3 1\ne 1 2\ne 2 3\n", "but there are 2", 1);
    reads(&graph, "p edge 2 1\ne 1 2\ne 2 1\n", json!([[1, 2]]));
    refuses(&graph, "p edge 3 1\ne 1 4\n", "DIMACS", 2);
    refuses(&graph, "p cnf 3 1\n1 -2 0\n", "DIMACS", 1);
}

#[test]
fn mckays_formats_are_read() {
    let (graph, digraph) = (showing("graph"), showing("digraph"));
    // The examples of their specification.
    reads(&graph, ">>sparse6<<:Fa@x^\n", json!([[0, 1], [0, 2], [1, 2], [5, 6], 3, 4]));
    reads(&digraph, "&DI?AO?\n", json!([[0, 2], [0, 4], [3, 1], [3, 4]]));
    reads(&graph, "@\n", json!([0]));
    assert_eq!(rows("node-kayles @")[0]["g"], json!([0]));
    refuses(&graph, "DQ\n", "as graph6 its 5 vertices need 2 characters", 1);
    refuses(&graph, "~?\n", "as graph6 it is cut short", 1);
    refuses(&graph, "DQc\nDQc\n", "one graph", 2);
    refuses(&graph, "&DI?AO?", "only a `digraph`", 1);
    refuses(&digraph, ":Fa@x^", "sparse6 has no directions", 1);
    // This title is valid graph6.
    reads(&graph, "Edge\n1 2\n", json!([[1, 2]]));
}
