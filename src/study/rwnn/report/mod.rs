//! A study for people to read: its finding, its warnings, and the report page.

mod search;
mod sweep;

use super::summary::Group;
use super::{Measure, Results, Row, Trained};
use crate::Result;
use crate::plot::{self, Page};
use crate::study::wording::{cell, finding, listed, percent};
use crate::study::{Estimate, distinct};

/// An unpruned network counts as badly trained if its validation accuracy is this far below the mean
/// of its own pruned networks. The value was not tuned: it is several times the usual spread between
/// trainings that converge.
const BADLY_TRAINED: f64 = 0.05;
/// An unpruned network whose validation AUC is below this has learned next to nothing. Guessing gives
/// 0.5, give or take a few hundredths on some hundred images.
const NEAR_CHANCE: f64 = 0.6;

/// A measure's name in a legend or a table.
fn title(measure: Measure) -> String {
    if measure == Measure::Random { "Random pruning".into() } else { measure.title() }
}

impl Results {
    /// The study's finding in one sentence: which measures did clearly better or worse than random
    /// pruning. A sweep compares test log-loss at equal size, and a search the compression it found.
    pub fn finding(&self) -> String {
        let named = |measure| Some((title(measure), self.against_same_size(measure)?));
        if self.is_sweep() {
            let differences: Vec<_> = self.measures().into_iter().filter_map(named).collect();
            let quantity = "the test log-loss (lower is better)";
            return finding(quantity, "random pruning to the same size", &differences);
        }
        let overall = self.models().first().copied().filter(|_| self.models().len() == 1);
        let summary = self.summary().into_iter();
        let compressions = summary.filter(|s| s.model == overall && s.quantity == "compression");
        let differences = compressions.filter_map(|s| Some((title(s.measure), s.against_control?)));
        let quantity = "the compression that the search found";
        finding(quantity, "random pruning", &differences.collect::<Vec<_>>())
    }

    /// Reasons to distrust the results on some graphs: trainings that diverged, and unpruned networks
    /// that trained too badly to serve as a baseline.
    pub fn warnings(&self) -> Vec<String> {
        let named = |rows: &[Row]| {
            let graph = format!("{}, seed {}", rows[0].model.title(), rows[0].seed);
            warnings_about(rows).into_iter().map(move |warning| format!("{graph}: {warning}."))
        };
        self.by_graph().flat_map(named).collect()
    }

    /// The finding and the main tables, as Markdown.
    pub fn overview(&self) -> String {
        let tables = match self.is_sweep() {
            true => vec![self.same_size_table(), self.fraction_table()],
            false => vec![self.digest_table()],
        };
        let tables: Vec<_> =
            tables.iter().filter(|t| !t.rows.is_empty()).map(|t| t.markdown()).collect();
        format!("{}\n\nUnpruned: {}\n\n{}", self.finding(), self.baseline(), tables.join("\n"))
    }

    /// A self-contained HTML page. It opens with the finding, the data, the seeds and the unpruned
    /// baseline. A sweep then has curves of quality against size, and a search has the RWNN paper's
    /// box plots and ROC curves.
    pub fn report(&self) -> Result<String> {
        let mut page = Page::new("Pruning randomly wired networks", &self.finding());
        let seeds = distinct(self.rows.iter().map(|row| row.seed));
        page.facts([
            ("Data", self.data.clone()),
            ("Wiring", listed(self.models().into_iter().map(|model| model.title()))),
            ("Seeds", format!("{} for each wiring: {}", seeds.len(), listed(&seeds))),
            ("Unpruned baseline", self.baseline()),
        ]);
        page.facts(self.warnings().into_iter().map(|warning| ("Warning", warning)));
        match self.is_sweep() {
            true => self.add_sweep(&mut page)?,
            false => self.add_search(&mut page)?,
        }
        let pruned = self.rows.iter().filter(|row| row.after.stage != row.before.stage);
        if let Some(row) = pruned.min_by(|a, b| a.parameters_kept().total_cmp(&b.parameters_kept()))
        {
            let text = format!(
                "{}, seed {}. {} at a fraction of {} kept {} of the parameters.",
                row.model.title(),
                row.seed,
                title(row.measure),
                row.fraction,
                percent(row.parameters_kept()),
            );
            page.section("The most pruned stage", &text);
            page.picture(plot::stages(&row.before.stage, &row.after.stage)?);
        }
        page.settings(&self.settings);
        Ok(page.finish())
    }

    /// The estimate of `value` over the unpruned networks.
    fn unpruned(&self, value: impl Fn(&Trained) -> Option<f64>) -> Option<Estimate> {
        self.estimate(Group::of(self.rows.first()?.measure), |row| value(&row.before))
    }

    /// The unpruned networks' size and test results, in words.
    fn baseline(&self) -> String {
        let quantities = [
            ("test accuracy", self.unpruned(|network| network.test_metrics()?.accuracy)),
            ("AUC", self.unpruned(|network| network.test_metrics()?.auc)),
            ("log-loss", self.unpruned(Trained::log_loss)),
        ];
        let quantities = quantities.iter().filter_map(|(name, estimate)| {
            Some(format!("{name} {}, ", estimate.as_ref()?.with_spread(3)))
        });
        let parameters = self.unpruned(|network| Some(network.cost.parameters as f64));
        let parameters = cell(parameters, |parameters| format!("{:.0}", parameters.mean));
        format!(
            "{}{parameters} parameters. These are means over the graphs, and ± gives the standard deviation.",
            quantities.collect::<String>()
        )
    }
}

/// The warnings about the rows of one graph.
fn warnings_about(rows: &[Row]) -> Vec<String> {
    let pruned = rows.iter().flat_map(|row| {
        row.trials.iter().filter_map(|trial| trial.network.as_ref()).chain(&row.same_size_control)
    });
    let mut warnings = Vec::new();
    let diverged = pruned.clone().filter(|network| network.scores.is_none());
    if let count @ 1.. = distinct(diverged.map(|network| &network.stage)).len() {
        warnings.push(format!("the loss diverged in {count} of the pruned networks"));
    }
    let Some(unpruned) = rows[0].before.scores.as_ref().map(|s| s.validation.metrics) else {
        warnings.push(
            "the unpruned network diverged, so there is no baseline; try a lower rate".into(),
        );
        return warnings;
    };
    let accuracies =
        pruned.filter_map(|network| network.scores.as_ref()?.validation.metrics.accuracy);
    let gain =
        Estimate::of(accuracies).zip(unpruned.accuracy).map(|(after, before)| after.mean - before);
    if [unpruned.specificity, unpruned.sensitivity].contains(&Some(0.0)) {
        warnings.push(
            "the unpruned network gets a whole class wrong, so matching it means little".into(),
        );
    } else if unpruned.auc.is_some_and(|auc| auc < NEAR_CHANCE) {
        warnings.push(
            "the unpruned network does little better than guessing; train for more epochs".into(),
        );
    } else if gain > Some(BADLY_TRAINED) {
        warnings.push(
            "the unpruned network is much less accurate than its pruned ones, most likely because \
             it has not converged; train for more epochs"
                .into(),
        );
    }
    warnings
}
