use proptest::{collection::vec, option, prelude::*};
use serde_json::{Value, json};
use synapse_core::Result;
use synapse_core::work::{EpistemicStatus, ReleaseReceipt};

const LISTS: [&str; 6] =
    ["known_failures", "evidence", "artifacts", "changed_files", "generated_artifacts", "approvals"];

fn receipt(report: Value) -> Result<ReleaseReceipt> {
    ReleaseReceipt::new("T", "ann", &serde_json::from_value(report).unwrap())
}

#[test]
fn a_list_takes_50_items_of_500_characters() {
    for list in LISTS {
        assert!(receipt(json!({list: vec!["é".repeat(500); 50]})).is_ok());
        for items in [json!(vec!["a"; 51]), json!(["a".repeat(501)])] {
            assert!(receipt(json!({list: items})).unwrap_err().detail.starts_with(list));
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_receipt_keeps_all_it_was_told_and_is_rated_by_its_worst_fault(
        items in vec((0..LISTS.len(), "[a-z]{1,8}"), 0..3),
        age in option::of(prop_oneof![Just(3600.0), 0.0..7200.0]),
    ) {
        let mut report = json!({"freshness_seconds": age});
        for (index, list) in LISTS.into_iter().enumerate() {
            report[list] = items.iter().filter(|(of, _)| *of == index).map(|(_, item)| item.clone()).collect();
        }
        let receipt = receipt(report.clone()).unwrap();
        let faults = [
            (report["known_failures"] != json!([]), EpistemicStatus::Degraded),
            (items.is_empty(), EpistemicStatus::Unsupported),
            (age.is_none(), EpistemicStatus::NeedsFreshness),
            (age > Some(3600.0), EpistemicStatus::Stale),
        ];
        let worst = faults.into_iter().find_map(|(applies, status)| applies.then_some(status));
        prop_assert_eq!(receipt.epistemic_status, worst.unwrap_or(EpistemicStatus::Unverified));
        prop_assert!(report.as_object().unwrap().iter().all(|(field, value)| json!(receipt)[field] == *value));
        prop_assert!(items.iter().all(|(_, item)| receipt.summary().contains(item)));
    }
}
