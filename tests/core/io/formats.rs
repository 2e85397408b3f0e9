use std::io::Write;

use graph_ricci::curvature::forman;
use graph_ricci::io::{Export, Format, GraphFile, Output, Reader, Weights, write_whole};
use graph_ricci::structure::greedy_communities;
use graph_ricci::{Direction, Error, Network, WeightKind, prune};
use proptest::prelude::*;

use super::tables::{assert_reads, listing, read, strengths};
use crate::common::*;

const GRAPHML: &str = r#"<?xml version="1.0"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="k" for="edge" attr.name="Weight" attr.type="double"><default>2</default></key>
<key id="n" for="node" attr.name="name" attr.type="string"/>
<graph edgedefault="undirected">
<edge source="n0" target="n1"><data key="k"> 1.5 </data></edge>
<node id="n0"><data key="n">a&amp;&#233;</data></node>
<node id="n1"><data key="n"><![CDATA[b]]></data><graph><node id="n2"><data key="n">c</data></node></graph></node>
<node id="n3"><data key="n">lone</data></node>
<edge source="n1" target="n2"/>
</graph></graphml>"#;
const GML: &str = "Creator \"me\"\n# a comment\ngraph\n[ node [ id 7 label \"a&amp;&#233;\" graphics [ id 1 ] ]\nnode[id 8 label \"b\"]\nnode [ id 9 label \"c\" ] node [ id 0 label \"lone\" ]\nedge [ source 7 target 8 value 1.5 ]\nEDGE [ Source 8 Target 9 value 2 ] ]";
const PAJEK: &str = "% a comment\r\n*Network x\r\n*vertices 4\r\n1 \"a&é\" 0.1 0.2\r\n2 b\r\n3 \"c\"\r\n4 lone\r\n*Arcs\r\n*Edges\r\n1 2 1.5 c Blue\r\n2 3 2\r\n";
const MATRIX: &str =
    "Title\n\"\",\"a&é\",b,c,lone\na&é,0,1.5,0,0\nb,1.5,0,2,0\nc,0,2,,0\nlone,0,0,0,0\n";
const MARKET: &str =
    "%%MatrixMarket matrix coordinate real symmetric\n% a comment\n4 4 3\n2 1 1.5\n3 2 2\n4 1 0\n";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn written(export: Export<'_>, format: Output) -> String {
    let mut bytes = Vec::new();
    export.write_to(&mut bytes, format).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn every_format_gives_the_same_graph_with_its_lone_node() {
    for text in [GRAPHML, GML, PAJEK, MATRIX] {
        for file in
            [read(&strengths(), text).unwrap(), read(&strengths(), gzip(text.as_bytes())).unwrap()]
        {
            assert_eq!(listing(&file), "a&é-b:1.5 b-c:2");
            assert!(file.names().eq(["a&é", "b", "c", "lone"]));
        }
        assert_error(read(&Reader::default(), text), "`weights` option");
    }
    let file = read(&strengths(), MARKET).unwrap();
    assert_eq!((listing(&file).as_str(), file.network().node_count()), ("2-1:1.5 3-2:2", 4));
}

#[test]
fn direction_is_taken_from_the_file() {
    let arcs = [
        "<graphml><graph edgedefault='directed'><node id='1'/><node id='2'/><node id='3'/><edge source='1' target='2'/><edge source='2' target='3' directed='false'/></graph></graphml>",
        "graph [ directed 1 node [ id 1 ] node [ id 2 ] node [ id 3 ] edge [ source 1 target 2 ] edge [ source 2 target 3 ] edge [ source 3 target 2 ] ]",
        "*Vertices 3\n*Arcslist\n1 2\n*Edges\n2 3\n",
        "*Vertices 3\n*Matrix\n0 1 0\n0 0 1\n0 1 0\n",
        "%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 2\n2 3\n3 2\n",
        "\"X1\" \"X2\" \"X3\"\n\"1\" 0 1 0\n\"2\" 0 0 1\n\"3\" 0 1 0\n",
        "Source,Target,Type\n1,2,Directed\n2,3,Directed\n3,2,Directed\n",
    ];
    assert_reads(&Reader::default(), &arcs, "1>2 2>3 3>2");
    assert_reads(&Reader::default().direction(Direction::Undirected), &arcs, "1-2 2-3");
    assert_reads(
        &Reader::default(),
        &["%%MatrixMarket matrix array integer general\n2 2\n0\n1\n0\n0\n"],
        "2>1",
    );
    assert_reads(&Reader::default(), &["0 1 0\n1 0 1\n0 1 0\n"], "0-1 1-2");
    assert_reads(&Reader::default(), &["a;b;c\n0;1;0\n1;0;1\n0;1;0\n"], "a-b b-c");
    assert_reads(&Reader::default(), &[",a,b,c\nc,0,0,0\nb,0,0,1\na,0,1,0\n"], "b>c a>b");
    assert_error(
        read(&strengths().direction(Direction::Directed), PAJEK),
        "says that its edges are undirected",
    );
}

#[test]
fn a_square_edge_list_is_no_matrix() {
    assert_reads(&strengths(), &["0 1 1\n1 2 1\n2 0 1\n"], "0-1:1 1-2:1 2-0:1");
    assert_reads(
        &strengths().format(Format::Matrix),
        &["0 1 1\n1 2 1\n1 1 0\n"],
        "0-1:1 0-2:1 1-2:1 1-1:2",
    );
}

#[test]
fn damage_and_unknown_formats_are_named() {
    let wide = "0 1 1 1 1 1 1 1 1\n".repeat(5);
    for (text, words) in [
        (&GRAPHML[..GRAPHML.len() - 10], "line 11: the XML is damaged"),
        (
            &GRAPHML.replace("target=\"n2\"", "target=\"x\""),
            "line 10: the node \"x\" is not declared",
        ),
        (&GRAPHML.replace("id=\"n3\"", "id=\"n0\""), "line 9: the node \"n0\" is declared twice"),
        (&GRAPHML.replace("<default>2</default>", ""), "line 10: the weight is missing"),
        (&GML[..GML.len() - 1], "line 3: the list \"graph\" is never closed"),
        (&GML.replace("value 2", "value -2"), "line 8: edge b-c has strength -2"),
        (&PAJEK.replace("2 3 2", "2 5 2"), "line 11: \"5\" is no node"),
        (&MARKET.replace("4 4 3", "4 4 9"), "ends after 3 of its 9 entries"),
        (&MARKET.replace("4 4 3", "4 5 3"), "line 3: the matrix is not square"),
        (&MATRIX.replace("b,1.5", "b,x"), "line 4: the weight \"x\" is not a number"),
        (&MATRIX.replace("2,,0", "2"), "line 5: the row has 2 entries, not 4"),
        (&format!("{MATRIX}Total,1.5,3.5,2,0"), "are not as many"),
        ("Source,Weight\na,1\n", "stands where an edge's end should"),
        (&wide, "may be a two-mode matrix (`format` two-mode-matrix) or an edge list"),
        ("strict digraph G {\n a -> b\n}", "looks like DOT"),
        ("{\"nodes\": []}", "not node-link JSON"),
        ("<?xml version='1.0'?><gexf></gexf>", "has no <graph>"),
        ("PK\u{3}\u{4}", "a zip archive or a spreadsheet"),
    ] {
        assert_error(read(&strengths(), text), words);
    }
}

#[test]
fn limits_are_met_before_memory_runs_out() {
    for text in [
        "*Vertices 1000000000000\n",
        "%%MatrixMarket matrix array real general\n1000000000000 1000000000000\n",
    ] {
        assert_error(read(&strengths(), text), "the limit of 50000000");
    }
    for text in [
        format!("<graphml>{}", "<a>".repeat(100_000)),
        format!("graph [ {}", "a [ ".repeat(100_000)),
    ] {
        assert_error(read(&strengths(), text), "the limit of 256 levels");
    }
    assert_error(
        read(&strengths(), gzip(&[b'1'; 1 << 20]).repeat(2_000)),
        "expands past the limit",
    );
}

fn pruned(file: &GraphFile) -> Export<'_> {
    let scores = forman(file.network()).unwrap();
    file.export()
        .edge_scores("frc", &scores)
        .unwrap()
        .keeping(&prune::edges(&scores, 0.4).unwrap())
        .unwrap()
}

#[test]
fn a_pruned_table_keeps_its_rows_and_other_columns() {
    let file =
        read(&Reader::default(), "Note;To;From\n=x;b;a\n\"say \"\"hi\"\"\";c;b\nagain;b;c\n;d;c\n")
            .unwrap();
    assert_eq!(
        written(pruned(&file), Output::EdgeTable),
        "Note,To,From,frc\n\"say \"\"hi\"\"\",c,b,0\nagain,b,c,0\n,d,c,1\n"
    );
    assert!(written(file.export(), Output::EdgeTable).contains("\n'=x,b,a\n"));
    let graphml = written(pruned(&file), Output::GraphMl);
    assert!(
        graphml.contains(r#"<node id="a">"#)
            && graphml.contains("say &quot;hi&quot;")
            && !graphml.contains("again")
    );
}

#[test]
fn node_attributes_reach_every_format_that_has_nodes() {
    let file = read(&Reader::default(), "a\\ b\nb c\n").unwrap();
    let (network, roles) = (file.network(), prune::ncp(file.network(), 9.0, 0.2).unwrap());
    let export = || {
        let export =
            file.export().node_scores("frc", &forman(network).unwrap().node_means()).unwrap();
        export
            .communities("group", &greedy_communities(network).unwrap())
            .unwrap()
            .roles(&roles)
            .unwrap()
    };
    assert_eq!(
        written(export(), Output::NodeTable),
        "node,frc,group,role\na\\,1,0,sparse\nb,1,0,sparse\nc,1,0,sparse\n"
    );
    assert!(
        written(export(), Output::Dot)
            .contains(r#""a\\" ["frc"="1", "group"="0", "role"="sparse"];"#)
    );
    assert!(written(export(), Output::GraphMl).contains(r#"<data key="node2">sparse</data>"#));
    assert_error(
        export().edge_scores("frc", &forman(&cycle(3).network()).unwrap()),
        "of another graph",
    );
    assert_error(Export::new(network, |_| "same"), "its own, and not empty");
}

#[test]
fn a_csv_row_is_never_blank_and_must_fit_the_header() -> std::io::Result<()> {
    let mut text = Vec::new();
    let mut table = graph_ricci::io::CsvWriter::new(&mut text, ["x"])?;
    table.empty().end_row()?;
    let refused = table.value(1).value(2).end_row().unwrap_err();
    assert_eq!(refused.to_string(), "a row and the header differ in length");
    table.value("a,b").end_row()?;
    table.finish()?;
    assert_eq!(text, b"x\n\"\"\n\"a,b\"\n");
    Ok(())
}

#[test]
fn a_file_is_replaced_only_by_a_complete_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.graphml");
    write_whole(&path, |out| out.write_all(b"old")).unwrap();
    assert_error(
        read(&Reader::default(), "a \u{7}\n").unwrap().export().write(&path, Output::GraphMl),
        "control character",
    );
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

proptest! {
    #![proptest_config(cases(1_500))]

    #[test]
    fn a_number_is_written_with_all_its_digits(digits in -99_999..99_999, divisor in 1..9, power in -12..18) {
        let (number, mut text) = (f64::from(digits) / f64::from(divisor) * 10f64.powi(power), Vec::new());
        let mut table = graph_ricci::io::CsvWriter::new(&mut text, ["x"]).unwrap();
        table.number(number).end_row().and(table.finish()).unwrap();
        let text = String::from_utf8(text).unwrap();
        prop_assert_eq!(text[2..].trim().parse(), Ok(number));
        prop_assert!(!text.contains(".0\n") && text.contains('e') != (number == 0.0 || (1e-7..1e16).contains(&number.abs())));
    }

    #[test]
    fn what_is_written_reads_back_the_same(graph in graphs(6), names in prop::collection::btree_set("[a1n=+@#%'\",;|<&{\\[ \t\né-]{1,3}", 6), power in -200..200) {
        let (graph, names) = (graph.disguised(0, 10f64.powi(power) / 3.0), Vec::from_iter(names));
        let network = graph.network();
        let scores = graph_ricci::EdgeScores::random(&network, 1).unwrap();
        let weights = if graph.kind == Some(WeightKind::Length) { Weights::Length } else { Weights::Strength };
        let reader = if graph.kind.is_some() { Reader::default().weights(weights) } else { Reader::default() };
        let edges = |network: &Network, name: &dyn Fn(usize) -> String| {
            let edge = |&id| network.endpoints(id).map(|(u, v)| (name(u.index()), name(v.index()), network.weight(id).map(f64::to_bits)));
            network.edge_ids().iter().map(edge).collect::<std::collections::BTreeSet<_>>()
        };
        // A table of nothing but loops is refused.
        let is_all_loops = network.edge_count() == 0 && !graph.edges.is_empty();
        for format in [Output::GraphMl, Output::Gexf].into_iter().chain((!is_all_loops).then_some(Output::EdgeTable)) {
            let text = written(Export::new(&network, |node| &names[node.index()]).unwrap().edge_scores("orc", &scores).unwrap(), format);
            let file = read(&reader, &text).map_err(|error| TestCaseError::fail(format!("{error}\n{text}")))?;
            prop_assert_eq!(edges(file.network(), &|node| file.names().nth(node).unwrap().into()), edges(&network, &|node| names[node].clone()));
            prop_assert!(graph.edges.is_empty() || file.network().is_directed() == graph.directed);
            prop_assert!(format == Output::EdgeTable || file.network().node_count() == graph.nodes);
        }
    }

    #[test]
    fn damage_gives_a_graph_or_an_error_with_path_and_line(
        which in 0..5usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>(), 0..4u8), 1..4),
        packed: bool,
    ) {
        let text = [GRAPHML, GML, PAJEK, MATRIX, MARKET][which].as_bytes();
        let mut bytes = if packed { gzip(text) } else { text.to_vec() };
        for (place, byte, kind) in edits {
            let place = place.index(bytes.len());
            match kind {
                0 => bytes.truncate(place + 1),
                1 => bytes[place] = byte % 128,
                2 => bytes.insert(place, b"<>[]\"\n*& 0"[byte as usize % 10]),
                _ => bytes.splice(place..place, text[byte as usize % text.len()..].iter().copied().take(30)).for_each(drop),
            }
        }
        match read(&strengths(), bytes) {
            Ok(file) => prop_assert_eq!(file.names().count(), file.network().node_count()),
            Err(Error::InvalidFile { line: None, reason, .. }) => prop_assert!(reason.contains("has no weights"), "{reason}"),
            Err(Error::InvalidFile { path, .. } | Error::AmbiguousFile { path, .. }) => prop_assert_eq!(path.to_str(), Some("in.txt")),
            Err(other) => prop_assert!(false, "{other}"),
        }
    }
}
