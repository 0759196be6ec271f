use super::*;
use caniwin_core::runtime::Thresholds;
use caniwin_core::runtime::system::seeds;
use caniwin_core::runtime::{Simd, numbers};
use caniwin_lang::Interval;

/// The family of an octal code's digits, from the one before the point.
fn octal(digits: &[u8]) -> Family {
    let having = |bit: u8| (0..).zip(digits).filter(move |it| it.1 & bit != 0).map(|it| it.0);
    Family {
        leaving_none: having(1).map(Interval::point).collect(),
        leaving_one: having(2).map(Interval::point).collect(),
        leaving_two: having(4).map(|taken| taken as usize).collect(),
        unequal: false,
    }
}

/// Straight from the definition.
fn plain(family: &Family, count: usize) -> Vec<u16> {
    let mut values: Vec<u16> = Vec::new();
    let mut seen_at = vec![usize::MAX; 1 << 16];
    for n in 0..count {
        if family.leaving_none.iter().any(|run| run.contains(n as i64)) {
            seen_at[0] = n;
        }
        for taken in family.leaving_one.iter().flat_map(|run| run.low as usize..=run.high as usize)
        {
            values
                .get(n.wrapping_sub(taken))
                .filter(|_| taken < n)
                .inspect(|&&it| seen_at[it as usize] = n);
        }
        for sum in family.leaving_two.iter().filter_map(|&taken| n.checked_sub(taken)) {
            for a in 1..=sum.saturating_sub(family.unequal.into()) / 2 {
                seen_at[(values[a] ^ values[sum - a]) as usize] = n;
            }
        }
        values.push(seen_at.iter().position(|&at| at != n).unwrap() as u16);
    }
    values
}

/// Goes on past any period, and starts afresh from its values once on the way.
fn computed(family: &Family, count: usize, budget: &Budget) -> Vec<u16> {
    let mut sequence = Sequence::new(family, Holds::Grundy, budget);
    for goal in [count / 2 + 3, count] {
        while sequence.values.len() < goal {
            sequence.extend(1024, u64::MAX).unwrap();
        }
        sequence.values.truncate(goal);
        sequence.method = None;
    }
    sequence.values
}

fn low_thresholds() -> Budget {
    Budget::default().with_thresholds(Thresholds::Low)
}

#[test]
fn every_simd_level_and_thread_count_matches_the_definition() {
    let random = seeds(9).map(|seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut digits: Vec<u8> = (0..rng.usize(2..7)).map(|_| rng.u8(..8)).collect();
        digits[0] = if seed % 4 == 0 { 4 } else { 0 };
        Family { unequal: seed % 8 == 0, ..octal(&digits) }
    });
    let grundy = Family { unequal: true, ..octal(&[4]) };
    let mut largest = 0;
    for family in random.chain([grundy, octal(&[0, 6]), octal(&[0, 0, 0, 7]), octal(&[0, 1, 0, 4])])
    {
        let wanted = plain(&family, if family == octal(&[0, 0, 0, 7]) { 12_000 } else { 7000 });
        largest = wanted.iter().fold(largest, |most, &it| most.max(it));
        for (simd, threads) in Simd::supported().into_iter().flat_map(|it| [(it, 1), (it, 3)]) {
            let found = computed(
                &family,
                wanted.len(),
                &low_thresholds().with_simd(simd).with_threads(threads),
            );
            let wrong = found.iter().zip(&wanted).position(|(a, b)| a != b);
            assert_eq!(wrong, None, "{family:?} with {simd:?} on {threads} threads");
        }
    }
    assert!(largest > 255, "no value outgrew a byte");
}

#[test]
fn long_runs_of_amounts_match_the_definition() {
    for seed in seeds(20) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut end = 0;
        let run = |_| {
            let low = end + rng.i64(1..4);
            end = low + rng.i64(0..150) + 1;
            Interval::new(low, end - 1)
        };
        let runs: Vec<_> = (0..3).map(run).collect();
        let family = Family { leaving_none: runs.clone(), leaving_one: runs, ..Family::default() };
        assert_eq!(computed(&family, 2000, &Budget::default()), plain(&family, 2000), "{family:?}");
    }
}

#[test]
fn proved_periods_are_least_and_hold_far_on() {
    let mut proved = 0;
    for code in 0..512 {
        let family = octal(&[0, (code >> 6) as u8, (code >> 3) as u8 & 7, code as u8 & 7]);
        let mut sequence = Sequence::new(&family, Holds::Grundy, &low_thresholds());
        sequence.reach(300, None).unwrap();
        let Some(Repeat { preperiod, period }) = sequence.repeat else { continue };
        let values = plain(&family, 1500);
        assert!((0..).zip(&values).all(|(n, &value)| sequence.value(n) == value), "{family:?}");
        let holds = |from: usize, shift: usize| {
            values[from..].iter().zip(&values[from + shift..]).all(|(a, b)| a == b)
        };
        assert!(preperiod == 0 || !holds(preperiod - 1, period), "{family:?}");
        assert!(!(1..period).any(|shorter| holds(500, shorter)), "{family:?}");
        proved += 1;
    }
    assert!(proved > 200, "{proved}");
}

#[test]
fn the_search_for_a_repeat_skips_no_shift() {
    for seed in seeds(5000) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut items, window) = (vec![0], rng.usize(1..12));
        while items.len() < 30 {
            let back = rng.usize(1..=items.len());
            (0..rng.usize(..12)).for_each(|_| items.push(items[items.len() - back]));
            items.extend(rng.bool().then(|| numbers::mex(&items[items.len() - 1..])));
        }
        let len = items.len();
        let repeats =
            |&shift: &usize| items[len - window..] == items[len - window - shift..len - shift];
        assert_eq!(
            repeat::find(&items, window).map(|it| it.period),
            (1..len - window).find(repeats)
        );
    }
}
