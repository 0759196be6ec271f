//! The loop that shares work among ways of finding one answer.

use caniwin_core::runtime::{Result, Work};

/// What has come of an allowance of work.
#[derive(Clone, Copy)]
pub enum Step<T> {
    Done(T),
    /// It keeps what it has solved, and can go on.
    Paused,
    /// Another must answer, for this reason.
    Declined(&'static str),
}

impl<T> Step<T> {
    /// Paused where there is no answer yet.
    pub fn of(answer: Option<T>) -> Self {
        answer.map_or(Self::Paused, Self::Done)
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Step<U> {
        match self {
            Self::Done(answer) => Step::Done(change(answer)),
            Self::Paused => Step::Paused,
            Self::Declined(reason) => Step::Declined(reason),
        }
    }

    pub fn and_then<U>(self, next: impl FnOnce(T) -> Result<Step<U>>) -> Result<Step<U>> {
        match self {
            Self::Done(answer) => next(answer),
            Self::Paused => Ok(Step::Paused),
            Self::Declined(reason) => Ok(Step::Declined(reason)),
        }
    }
}

/// Lets each entrant in turn `step` for a lap, each lap twice as long as the one before, until one
/// is done. `None` if all decline.
#[inline]
pub fn race<Entrant: Copy, T, const N: usize>(
    entrants: [Entrant; N],
    first_lap: Work,
    mut step: impl FnMut(Entrant, Work) -> Result<Step<T>>,
) -> Result<Option<T>> {
    let (mut running, mut lap) = (entrants.map(Some), first_lap);
    while running.iter().any(Option::is_some) {
        for place in &mut running {
            let Some(entrant) = *place else { continue };
            match step(entrant, lap)? {
                Step::Done(answer) => return Ok(Some(answer)),
                Step::Paused => {}
                Step::Declined(_) => *place = None,
            }
        }
        lap = lap.saturating_mul(2);
    }
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn laps_double_and_one_that_declines_is_not_asked_again() {
        let mut turns = Vec::new();
        let winner = race(['a', 'b', 'c'], 5, |entrant, lap| {
            turns.push(format!("{entrant}{lap}"));
            Ok(match entrant {
                'a' if lap >= 10 => Step::Declined("it is unfit"),
                'b' if lap >= 20 => Step::Done(entrant),
                _ => Step::Paused,
            })
        });
        assert_eq!((winner, turns.join(" ")), (Ok(Some('b')), "a5 b5 c5 a10 b10 c10 b20".into()));
        assert_eq!(race([()], 1, |(), _| Ok(Step::<()>::Declined("it is unfit"))), Ok(None));
    }
}
