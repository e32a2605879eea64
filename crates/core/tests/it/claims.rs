use proptest::{collection::vec, prelude::*, sample::select};
use synapse_core::work::{Claim, ClaimRequest, ClaimStatus, ClaimUpdate};
use synapse_core::{Limits, Timestamp};

fn claim(ttl_seconds: Option<f64>) -> Claim {
    let request = ClaimRequest { ttl_seconds, ..ClaimRequest::default() };
    request.grant("T", "ann", String::new(), &Limits::default(), Timestamp(0)).unwrap()
}

#[test]
fn a_lease_lasts_an_hour_unless_it_asks_for_30_seconds_to_30_days() {
    let seconds = [None, Some(-1.0), Some(45.5), Some(1e300)].map(|ttl| claim(ttl).lease_expires_at.seconds());
    assert_eq!(seconds, [3600.0, 30.0, 45.5, 2_592_000.0]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_status_only_moves_on_and_each_update_counts_one_version(statuses in vec(select(ClaimStatus::ALL), 0..8)) {
        use ClaimStatus::*;
        let mut claim = claim(None);
        for next in statuses {
            let is_refused = match claim.status {
                Claimed => next == InputRequired,
                Working | InputRequired => next == Claimed,
                Done | Failed => next != claim.status,
            };
            let update = |expected_version| ClaimUpdate { status: Some(next), expected_version, ..Default::default() };
            prop_assert!(claim.clone().updated(&update(Some(claim.version + 1))).is_err());
            let outcome = claim.clone().updated(&update(Some(claim.version)));
            prop_assert_eq!(outcome.is_err(), is_refused);
            if let Ok(updated) = outcome {
                prop_assert_eq!(&updated, &Claim { status: next, version: claim.version + 1, ..claim });
                claim = updated;
            }
        }
    }
}
