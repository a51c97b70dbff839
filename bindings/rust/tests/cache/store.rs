//! The file of a cache: its versions, its size, and what becomes of a check when it fails.

use std::path::{Path, PathBuf};
use std::sync::Barrier;

use cavil::{Outcome, Report};
use rusqlite::Connection;
use tempfile::tempdir;

use super::{check, check_all, checker};

const FALSE: &str = "conjecture c: n != 77";

fn file(folder: &Path) -> PathBuf {
    folder.join("answers.sqlite")
}

fn run(folder: &Path, statements: &str) {
    Connection::open(file(folder)).unwrap().execute_batch(statements).unwrap();
}

fn refusal(folder: &Path) -> String {
    checker(&[]).with_cache(folder).err().unwrap().to_string()
}

/// The one warning that came with the right answer to [`FALSE`].
#[track_caller]
fn warning(report: &Report) -> &str {
    assert_eq!(report.example().unwrap().get("n"), Some("77"));
    assert_eq!(report.warnings.len(), 1);
    report.warnings[0].message()
}

#[test]
fn a_cache_of_version_1_gives_its_counterexamples() {
    let folder = tempdir().unwrap();
    run(folder.path(), include_str!("version1.sql"));
    let report = check(folder.path(), FALSE, &[]);
    assert_eq!((report.strategy.as_deref(), report.is_cached), (Some("earlier"), false));
    assert!(report.warnings.is_empty() && check(folder.path(), FALSE, &[]).is_cached);
}

#[test]
fn what_is_not_ours_is_refused_and_left_as_it_is() {
    let later = include_str!("version1.sql").replace("user_version = 1", "user_version = 999");
    for (statements, words) in [(&*later, "version 999"), ("CREATE TABLE t (a)", "another program")]
    {
        let folder = tempdir().unwrap();
        run(folder.path(), statements);
        let before = std::fs::read(file(folder.path())).unwrap();
        assert!(refusal(folder.path()).contains(words));
        assert!(refusal(&file(folder.path())).contains("not a folder"));
        assert_eq!(std::fs::read(file(folder.path())).unwrap(), before);
    }
}

#[test]
fn a_damaged_file_is_a_warning() {
    let folder = tempdir().unwrap();
    std::fs::write(file(folder.path()), "no database ".repeat(999)).unwrap();
    assert!(warning(&check(folder.path(), FALSE, &[])).contains("damaged"));

    let folder = tempdir().unwrap();
    check(folder.path(), FALSE, &[]);
    run(folder.path(), "PRAGMA wal_checkpoint(TRUNCATE)");
    let mut bytes = std::fs::read(file(folder.path())).unwrap();
    bytes[8192..].fill(0xee);
    std::fs::write(file(folder.path()), bytes).unwrap();
    assert!(warning(&check(folder.path(), FALSE, &[])).contains("damaged"));
}

#[test]
fn a_damaged_answer_is_searched_for_again() {
    let folder = tempdir().unwrap();
    check(folder.path(), FALSE, &[]);
    run(folder.path(), "UPDATE answers SET record = replace(record, 'counterexample', 'proved')");
    let report = check(folder.path(), FALSE, &[]);
    assert_eq!((report.outcome, report.is_cached), (Outcome::Counterexample, false));
    assert!(check(folder.path(), FALSE, &[]).is_cached);
}

#[test]
fn a_cache_that_cannot_be_written_is_a_warning_and_is_still_read() {
    let folder = tempdir().unwrap();
    check(folder.path(), FALSE, &[]);
    let holder = Connection::open(file(folder.path())).unwrap();
    holder.execute_batch("BEGIN IMMEDIATE").unwrap();
    let cached = checker(&[]).with_cache(folder.path()).unwrap();
    let reports = check_all(&cached, "input", &format!("{FALSE}  conjecture d: p"));
    assert!(reports[0].is_cached && warning(&reports[0]).contains("locked"));
    assert_eq!((reports[1].outcome, reports[1].warnings.len()), (Outcome::Counterexample, 0));
    drop((holder, cached));

    // SQLite only reads a file with this write version, even for root.
    run(folder.path(), "PRAGMA wal_checkpoint(TRUNCATE)");
    let mut bytes = std::fs::read(file(folder.path())).unwrap();
    bytes[18] = 3;
    std::fs::write(file(folder.path()), bytes).unwrap();
    let report = check(folder.path(), FALSE, &[]);
    assert!(report.is_cached && warning(&report).contains("read-only"));
}

#[test]
fn the_answers_used_least_recently_make_room() {
    const LIMIT: u64 = 64 << 10;
    let folder = tempdir().unwrap();
    let is_cached = |number: usize| {
        let cached = checker(&[]).with_cache_size(LIMIT).with_cache(folder.path()).unwrap();
        let text = format!("conjecture c{number}: p \\/ {number} < 0");
        check_all(&cached, "input", &text)[0].is_cached
    };
    for number in 0..200 {
        assert_eq!([is_cached(number), is_cached(0)], [false, true]);
    }
    assert_eq!([is_cached(199), is_cached(1)], [true, false]);
    let size = |name| folder.path().join(name).metadata().unwrap().len();
    assert!(size("answers.sqlite") <= LIMIT && size("answers.sqlite-wal") <= 1 << 20);
}

#[test]
fn many_can_make_and_fill_one_cache_at_once() {
    for _ in 0..10 {
        let (folder, start) = (tempdir().unwrap(), &Barrier::new(8));
        let folder = &folder.path().join("new");
        let texts: Vec<String> = (0..8).map(|it| format!("conjecture c: p \\/ {it} < 0")).collect();
        std::thread::scope(|scope| {
            for text in &texts {
                scope.spawn(move || {
                    start.wait();
                    let warnings = check(folder, text, &[]).warnings;
                    assert!(warnings.is_empty(), "{warnings:?}");
                });
            }
        });
        assert!(texts.iter().all(|text| check(folder, text, &[]).is_cached));
    }
}
