//! Edge betweenness from a sample of the sources.

use super::Betweenness;
use super::betweenness::unfold;
use super::fold::Folded;
use super::sources::sum_over_sources;
use crate::graph::Csr;
use crate::sample::Sample;
use crate::shard::{Shard, Shardable, Split, Tally, Totals};
use crate::{
    EdgeScores, Estimated, Id, LeastSignificant, Network, Progress, Result, Sampled, Settings,
    ToNetwork,
};

impl Sampled<Betweenness> {
    /// Estimates every edge's score. It is an error to ask for no sources.
    pub fn run<G: ToNetwork>(&self, graph: &G) -> Result<Estimated<EdgeScores<G::Node, G::Edge>>> {
        let network = graph.to_network()?;
        let (sample, folded) = self.fold(network.csr())?;
        let totals = sum_over_sources(&folded.core, Shard::WHOLE, &self.measure.progress)?;
        self.estimate(network, (sample, folded), totals)
    }

    fn fold(&self, csr: &Csr) -> Result<(Sample, Folded)> {
        let sample = self.draw.among(csr.node_count())?;
        let folded = Folded::new(csr, Some(&sample.chosen));
        Ok((sample, folded))
    }

    fn estimate<N: Id, E: Id>(
        &self,
        network: Network<N, E>,
        (sample, folded): (Sample, Folded),
        totals: Vec<u128>,
    ) -> Result<Estimated<EdgeScores<N, E>>> {
        let [mut values, mut errors] = unfold(network.csr(), &folded, totals)?;
        let divisor = self.measure.divisor(network.csr());
        for (value, error) in values.iter_mut().zip(&mut errors) {
            *error = sample.standard_error(*error - *value * *value / sample.size as f64) / divisor;
            *value = *value * sample.scale() / divisor;
        }
        let scores = |values| EdgeScores::new(network.clone(), values, LeastSignificant::Lowest);
        let standard_error = sample.shows_error().then(|| scores(errors)).transpose()?;
        Ok(Estimated { value: scores(values)?, standard_error, sources: sample.size })
    }
}

impl Shardable for Sampled<Betweenness> {}

impl Split for Sampled<Betweenness> {
    type Output<N: Id, E: Id> = Estimated<EdgeScores<N, E>>;

    fn settings<N: Id, E: Id>(&self, network: &Network<N, E>) -> Result<Settings> {
        Ok(self.measure.settings(network)?.and(self.draw.settings()))
    }

    fn hook(&mut self) -> &mut Progress {
        self.measure.hook()
    }

    fn tally<N: Id, E: Id>(&self, network: &Network<N, E>, shard: Shard) -> Result<Tally> {
        let (_, folded) = self.fold(network.csr())?;
        let sums = sum_over_sources(&folded.core, shard, &self.measure.progress)?;
        Ok(Tally { sums, ..Tally::default() })
    }

    fn finish<N: Id, E: Id>(
        &self,
        network: Network<N, E>,
        totals: Totals,
    ) -> Result<Self::Output<N, E>> {
        let folded = self.fold(network.csr())?;
        self.estimate(network, folded, totals.sums)
    }
}
