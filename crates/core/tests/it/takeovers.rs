use proptest::{collection::vec, prelude::*};
use std::time::{Duration, Instant};
use synapse_core::bus::{Close, Takeovers};

/// The outcome of a takeover at each of these seconds.
fn attempts<const N: usize>(seconds: [u64; N]) -> [Result<(), Close>; N] {
    let (start, mut takeovers) = (Instant::now(), Takeovers::default());
    seconds.map(|second| takeovers.attempt(start + Duration::from_secs(second)))
}

#[test]
fn a_second_takeover_must_wait_two_seconds() {
    assert_eq!(attempts([0, 1, 2]), [Ok(()), Err(Close::TAKEOVER_COOLDOWN), Ok(())]);
}

#[test]
fn the_fifth_takeover_in_half_a_minute_bars_the_name_for_a_minute() {
    let barred = Err(Close::TAKEOVER_QUARANTINE);
    assert_eq!(attempts([0, 5, 10, 15, 29, 88, 89])[3..], [Ok(()), barred, barred, Ok(())]);
    assert_eq!(attempts([0, 5, 10, 15, 30]), [Ok(()); 5]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_record_that_no_longer_matters_can_be_forgotten(
        pauses in vec(prop_oneof![8 => 0..6_u64, 1 => 25..70_u64], 0..40),
    ) {
        let (mut now, mut kept, mut pruned) = (Instant::now(), Takeovers::default(), Takeovers::default());
        for pause in pauses {
            now += Duration::from_secs(pause);
            if !pruned.matters(now) {
                pruned = Takeovers::default();
            }
            prop_assert_eq!(pruned.attempt(now), kept.attempt(now));
        }
    }
}
