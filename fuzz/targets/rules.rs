//! Any text is refused or solved, and the analyses agree with the interpreter.
#![no_main]

use std::time::Duration;

use caniwin::{Budget, Engine, Question, Rules, Solver};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let Ok(rules) = Rules::parse(source) else { return };
    let words = vec!["9"; rules.input_names().count()];
    let outcome = |engine| {
        let budget = Budget::default()
            .with_threads(1)
            .with_memory(1 << 24)
            .with_timeout(Duration::from_millis(5));
        let position = rules.inputs(&words)?.position(&budget)?;
        Solver::new(budget)
            .with_engine(engine)
            .solve(&position, Question::default())
            .map(|it| it.outcome)
    };
    if let (Ok(plain), Ok(fast)) = (outcome(Engine::Reference), outcome(Engine::Auto)) {
        assert_eq!(plain, fast);
    }
});
