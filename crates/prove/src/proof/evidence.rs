//! How far a statement is known to hold, and why.

use super::derivation::ProofMethod;
use super::transcript::Query;
use super::{Attempt, Obstacle, ObstacleKind};
use caniwin_solve::space::Coverage;

const NO_Z3: &str = "Z3 was not found; `pip install z3-solver` enables proofs";

/// How far a statement about all inputs is known to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// For every input, by an argument or by trying them all.
    Proved,
    /// Only on a stated range.
    Checked,
    /// It fails for some input.
    Refuted,
    /// Nothing was found.
    None,
}

impl Standing {
    /// `"proved"`, `"checked"`, `"refuted"` or `"none"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Checked => "checked",
            Self::Refuted => "refuted",
            Self::None => "none",
        }
    }
}

/// How far a statement is known to hold, and why.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evidence {
    /// The verdict.
    pub standing: Standing,
    /// How it was proved, or why it was not. The wording may change.
    pub method: String,
    /// The steps of the proof, as sentences.
    pub argument: Vec<String>,
    /// The inputs that were tried one by one.
    pub checked: Coverage,
    /// Where it is only checked: the least and greatest length at which it is proved for lists
    /// and texts of any items.
    pub proved_lengths: Option<[u64; 2]>,
    /// Only where Z3 was not found and might have given a proof: what stopped the other provers.
    pub obstacle_without_z3: Option<String>,
    proved_by: Option<ProofMethod>,
    /// What was fixed, in the words of [`caniwin_solve::Inputs::setting`].
    #[doc(hidden)]
    pub setting: String,
    pub(super) queries: Vec<Query>,
}

impl Evidence {
    fn plain(standing: Standing, method: &str, checked: Coverage) -> Self {
        Self {
            standing,
            method: method.into(),
            argument: Vec::new(),
            checked,
            proved_lengths: None,
            obstacle_without_z3: None,
            proved_by: None,
            setting: String::new(),
            queries: Vec::new(),
        }
    }

    pub(crate) fn refuted(checked: Coverage) -> Self {
        Self::plain(Standing::Refuted, "by a counterexample", checked)
    }

    #[doc(hidden)]
    pub fn of_nothing(reason: &str, searched: Coverage) -> Self {
        Self::plain(Standing::None, reason, searched)
    }

    /// For a statement that held on `checked`. It is proved only if the attempt gave a theorem.
    #[doc(hidden)]
    pub fn of(attempt: Attempt, checked: Coverage) -> Self {
        let evidence = match attempt.result {
            Ok(theorem) => Self {
                argument: theorem.argument().into(),
                proved_by: Some(theorem.method()),
                ..Self::plain(Standing::Proved, &theorem.method().to_string(), checked)
            },
            Err(Obstacle { kind: ObstacleKind::LacksZ3, reason, .. }) => {
                let and = if reason.is_empty() { "" } else { ", and " };
                let checked =
                    Self::plain(Standing::Checked, &format!("{reason}{and}{NO_Z3}"), checked);
                Self { obstacle_without_z3: Some(reason), ..checked }
            }
            Err(obstacle) => Self::plain(Standing::Checked, &obstacle.reason, checked),
        };
        Self { queries: attempt.queries, ..evidence }
    }

    /// `Checked on 21 positions, n in 0..20, with k = 3`
    #[doc(hidden)]
    pub fn checked_on(&self, checked: &Coverage) -> String {
        let comma = if self.setting.is_empty() { "" } else { "," };
        format!("Checked on {checked}{comma}{}", self.setting)
    }

    /// Every proof does, but one that only tries each input.
    pub(crate) fn shows_that_play_ends(&self) -> bool {
        self.proved_by.is_some_and(|method| method != ProofMethod::Exhaustion)
    }

    /// The queries to Z3 as one SMT-LIB script. For a proof by induction, each answer is `unsat`.
    #[doc(hidden)]
    pub fn script(&self) -> String {
        // The method may quote the rules, and a line end would close the comment.
        let method = self.method.replace(['\r', '\n'], " ");
        let mut script = format!("; Standing: {} ({method}).\n", self.standing.as_str());
        if self.queries.is_empty() {
            script += "; It rests on no query to an SMT solver.\n";
        }
        for (index, Query { title, text }) in self.queries.iter().enumerate() {
            let reset = if index > 0 { "(reset)\n" } else { "" };
            script += &format!("\n{reset}; `unsat` means: {title}.\n(set-logic ALL)\n{text}");
        }
        script
    }
}
