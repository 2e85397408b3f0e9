//! What the colours of nodes and the styles of changed edges mean, and their entries in the legend.

use maud::{Html, html};

use super::Picture;
use crate::Id;
use crate::plot::colours::{ADDED, CATEGORIES, Colour, GREY, INK, NEUTRAL, REMOVED, of_role};
use crate::plot::legend::{Entry, SYMBOL_WIDTH};
use crate::plot::svg::{Stroke, counted};
use crate::prune::Role;
use crate::structure::Communities;

/// The opacity of a node that a pruning left without edges.
pub(super) const CUT_OFF_OPACITY: f64 = 0.3;

/// The edges that a rewiring added and removed. They differ in their dashes too, for grey print.
pub(super) const ADDED_EDGE: Stroke = Stroke::solid(ADDED, 2.4);
pub(super) const REMOVED_EDGE: Stroke =
    Stroke { dashes: Some("5 3"), ..Stroke::solid(REMOVED, 2.4) };

/// The colour of a community. They are numbered from the largest, and those past the last colour
/// share a grey, since more colours could not be told apart.
fn of_community(community: usize) -> Colour {
    CATEGORIES.get(community).copied().unwrap_or(NEUTRAL)
}

fn disc(colour: Colour) -> Html {
    html! { rect x="-5" y="-5" width="10" height="10" rx="5" fill=(colour) {} }
}

fn community_entries<N: Id, E: Id>(communities: &Communities<N, E>) -> Vec<Entry> {
    let mut sizes = vec![0; communities.count().min(CATEGORIES.len() + 1)];
    communities.iter().for_each(|(_, community)| sizes[community.min(CATEGORIES.len())] += 1);
    let entry = |(community, size)| {
        let name = match communities.count() - community {
            others @ 2.. if community == CATEGORIES.len() => format!("{others} other communities"),
            _ => format!("Community {community}"),
        };
        let name = format!("{name} ({})", counted(size, "node"));
        Entry { symbol: disc(of_community(community)), name }
    };
    sizes.into_iter().enumerate().map(entry).collect()
}

impl<N: Id, E: Id> Picture<'_, N, E> {
    /// A node's colour: that of its role if it has one, or else of its community.
    pub(super) fn node_colour(&self, node: N) -> Colour {
        let role = self.pruning.and_then(|pruning| pruning.role(node));
        let community = self.communities.and_then(|communities| communities.get(node));
        role.map(of_role).or(community.map(of_community)).unwrap_or(INK)
    }

    /// The legend's entries. Those about nodes and edges are left out unless the graph `is_drawn`.
    pub(super) fn legend_entries(&self, is_drawn: bool) -> Vec<Entry> {
        let mut entries = if is_drawn { self.node_entries() } else { Vec::new() };
        let Some(pruning) = self.pruning else { return entries };
        let removed = pruning.before().edges - pruning.after().edges;
        let mut add = |symbol, count, name: String| {
            entries.extend((count > 0).then_some(Entry { symbol, name }))
        };
        if is_drawn {
            let count = self.cut_off_nodes().into_iter().filter(|&is_cut_off| is_cut_off).count();
            let symbol = html! { g opacity=(CUT_OFF_OPACITY) { (disc(INK)) } };
            add(symbol, count, format!("{} left without edges", counted(count, "node")));
        }
        let line = |stroke: Stroke| {
            stroke.through([[-SYMBOL_WIDTH / 2.0, 0.0], [SYMBOL_WIDTH / 2.0, 0.0]])
        };
        match self.added {
            Some(added) if is_drawn => {
                add(line(REMOVED_EDGE), removed, format!("{} removed", counted(removed, "edge")));
                add(
                    line(ADDED_EDGE),
                    added.len(),
                    format!("{} added", counted(added.len(), "edge")),
                );
            }
            None if !self.scores.is_empty() => {
                let symbol = html! { rect x="-4" y="-7" width="8" height="14" fill="white" stroke=(GREY) {} };
                add(symbol, removed, format!("{} pruned (hollow bars)", counted(removed, "edge")));
            }
            _ => {}
        }
        entries
    }

    fn node_entries(&self) -> Vec<Entry> {
        let Some(pruning) = self.pruning.filter(|pruning| pruning.roles().next().is_some()) else {
            return self.communities.map(community_entries).unwrap_or_default();
        };
        let roles = [
            (Role::Nexus, "Nexus"),
            (Role::Connector, "Connector"),
            (Role::PrunedConnector, "Pruned connector"),
            (Role::Sparse, "Sparse"),
        ];
        let entry = |(role, name)| {
            let count = pruning.roles().filter(|&(_, other)| other == role).count();
            Entry {
                symbol: disc(of_role(role)),
                name: format!("{name} ({})", counted(count, "node")),
            }
        };
        roles.map(entry).into()
    }

    /// For each node, whether it stays but has lost all its edges and gained none.
    pub(super) fn cut_off_nodes(&self) -> Vec<bool> {
        let mut is_cut_off = vec![false; self.network.node_count()];
        let nodes = self.pruning.into_iter().flat_map(|pruning| pruning.cut_off_nodes());
        for index in nodes.filter_map(|node| self.network.node_table().index_of(node)) {
            is_cut_off[index] = true;
        }
        self.added
            .into_iter()
            .flatten()
            .flatten()
            .for_each(|&end| is_cut_off[end as usize] = false);
        is_cut_off
    }
}
