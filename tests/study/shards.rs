use std::path::PathBuf;

use graph_ricci::shard::Shard;
use graph_ricci::study::{gcn, merge_journals};
use graph_ricci::train::{Features, GcnTrainer, GraphTask, generated_programs};
use graph_ricci::wiring::Architecture;

use crate::scripted::*;

#[test]
fn shards_of_searches_merge_to_the_whole_study() {
    let whole = Scripted::new(needs_40_edges);
    let expected = untimed(&whole.run_anew(&study()));
    for count in [1, 2, 3, 11] {
        let (folder, trainer) = (tempfile::tempdir().unwrap(), Scripted::new(needs_40_edges));
        let run_shard = |index: usize| {
            let (journal, before) = (folder.path().join(index.to_string()), trainer.trainings());
            let shard = Shard::new(index, count).unwrap();
            study().run_shard(&trainer, Architecture::default(), &journal, shard).unwrap();
            assert!(count == 1 || trainer.trainings() - before < whole.trainings() * 2 / 3);
            journal
        };
        let (journals, merged): (Vec<PathBuf>, _) =
            ((0..count).map(run_shard).collect(), folder.path().join("all"));
        merge_journals(&merged, &journals).unwrap();
        let once = std::fs::read(&merged).unwrap();
        merge_journals(&merged, journals.iter().chain([&merged])).unwrap();
        assert_eq!(std::fs::read(&merged).unwrap(), once);

        let idle = Scripted::new(needs_40_edges);
        assert_eq!(untimed(&idle.run(&study(), &merged).unwrap()), expected);
        assert_eq!(idle.trainings(), 0);
    }
}

#[test]
fn shards_of_trainings_merge_to_the_whole_study() {
    let task = GraphTask::new(&generated_programs(10, 20, 1).unwrap(), Features::Labels).unwrap();
    let (trainer, folder) = (GcnTrainer::default().epochs(1), tempfile::tempdir().unwrap());
    let study =
        gcn::Study::default().methods([gcn::Method::Unpruned, gcn::Method::Forman(0.5)]).runs(3);
    let [a, b, merged, whole] = ["a", "b", "merged", "whole"].map(|name| folder.path().join(name));
    study.run_shard(&trainer, &task, &a, Shard::new(0, 2).unwrap()).unwrap();
    study.run_shard(&trainer, &task, &b, Shard::new(1, 2).unwrap()).unwrap();
    merge_journals(&merged, [&a, &b]).unwrap();
    let records = |path| std::fs::read_to_string(path).unwrap().lines().count() - 1;
    assert_eq!([&a, &b, &merged].map(records), [6, 6, 12]);

    let accuracies = |journal| {
        let rows = study.clone().journal(journal).run(&trainer, &task).unwrap().rows;
        rows.into_iter()
            .map(|row| (row.runs.accuracies, row.random.unwrap().accuracies))
            .collect::<Vec<_>>()
    };
    assert_eq!(accuracies(&merged), accuracies(&whole));
    assert_eq!([&merged, &whole].map(records), [12, 12]);
}

#[test]
fn journals_of_other_settings_are_not_merged() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b, merged] = ["a", "b", "merged"].map(|name| folder.path().join(name));
    let trainer = Scripted::new(needs_40_edges);
    trainer.run(&study().depth(1), &a).unwrap();
    trainer.run(&study().depth(2), &b).unwrap();
    let error = merge_journals(&merged, [&a, &b]).unwrap_err().to_string();
    assert!(error.contains("depth was 2, and is now 1") && !merged.exists(), "{error}");
    assert!(merge_journals(&b, [&a]).is_err());
}
