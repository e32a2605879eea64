use proptest::{collection::vec, prelude::*};
use std::time::Duration;
use synapse_core::chat::{Delivery, DeliveryState, Liveness};
use synapse_core::{MessageId, ThreadId, Timestamp};

const PATIENCE: Duration = Duration::from_secs(600);

fn at(second: i64) -> Timestamp {
    Timestamp(second * 1000)
}

fn waiting() -> Delivery {
    Delivery::waiting(MessageId(1), ThreadId(1))
}

#[test]
fn an_unacknowledged_message_comes_once_more_and_then_shows_as_unconfirmed() {
    assert_eq!(waiting().state(PATIENCE, Timestamp::MAX), DeliveryState::Waiting);
    let first = waiting().polled(PATIENCE, at(0)).unwrap();
    assert!(!first.is_unread() && first.polled(PATIENCE, at(599)).is_none());

    let second = first.polled(PATIENCE, at(600)).unwrap();
    assert_eq!(second.state(PATIENCE, at(1199)), DeliveryState::HandedOver);
    assert_eq!(second.state(PATIENCE, at(1200)), DeliveryState::Unconfirmed);
    assert_eq!(second.acknowledged().unwrap().state(PATIENCE, at(1200)), DeliveryState::Acknowledged);
}

#[test]
fn a_silent_mind_is_online_for_a_minute_and_idle_for_fifteen() {
    use Liveness::{Idle, Offline, Online};
    assert_eq!([60, 61, 900, 901].map(|now| Liveness::of(false, Some(at(0)), at(now))), [Online, Idle, Idle, Offline]);
    assert_eq!([true, false].map(|is_connected| Liveness::of(is_connected, None, at(0))), [Online, Offline]);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_message_is_handed_over_at_most_twice_and_never_once_acknowledged(
        pauses in vec(0..900_i64, 1..10), ack in 0..12_usize,
    ) {
        let (mut delivery, mut now, mut handed) = (waiting(), 0, Vec::new());
        for (step, pause) in pauses.into_iter().enumerate() {
            now += pause;
            if let Some(polled) = delivery.polled(PATIENCE, at(now)) {
                prop_assert!(step <= ack && handed.last().is_none_or(|last| now - last >= 600));
                handed.push(now);
                delivery = polled;
            }
            if step == ack {
                delivery = delivery.acknowledged().unwrap();
                prop_assert!(delivery.acknowledged().is_none());
            }
        }
        prop_assert!(matches!(handed.len(), 1 | 2));
    }
}
