//! The command line, run as users run it.

mod commands;
mod language;
mod limits;
mod messages;
mod problems;
mod run;
mod two_games;

#[test]
fn examples_in_the_docs_hold() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}
