//! The two players.

use serde::{Deserialize, Serialize};

use caniwin_solve::Move;

/// One of the two players.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The player who starts, unless `turn` is 1.
    #[default]
    First,
    /// The other.
    Second,
}

impl Side {
    pub(super) fn other(self) -> Self {
        if self == Self::First { Self::Second } else { Self::First }
    }

    /// Who is to move once this side has made `choice`.
    pub fn after(self, choice: &Move) -> Self {
        if choice.again { self } else { self.other() }
    }

    pub(super) fn name(self) -> &'static str {
        if self == Self::First { "first" } else { "second" }
    }

    /// Its name at the start of a sentence.
    pub(super) fn title(self) -> &'static str {
        if self == Self::First { "First" } else { "Second" }
    }
}
