use proptest::{collection::vec, prelude::*, sample::select};
use serde_json::json;
use std::time::{Duration, Instant};
use synapse_core::stream::FrameType::{Abort, Chunk, Done, Open};
use synapse_core::stream::*;

const SMALL: StreamBounds = StreamBounds { max_chunks: 3, max_chunk_bytes: 4, max_total_bytes: 10, ttl_seconds: 5.0 };
const TTL: Duration = Duration::from_secs(5);

fn frame(frame_type: FrameType, seq: u64, text: &str) -> StreamFrame {
    StreamFrame { stream_id: "s".into(), seq, frame_type, text: text.into(), bounds: None }
}

/// A producer with small bounds, and a consumer that has learnt them from its `open`.
fn opened(now: Instant) -> (StreamProducer, StreamConsumer) {
    let (mut producer, mut consumer) = (StreamProducer::new("s", SMALL).unwrap(), StreamConsumer::new("s"));
    consumer.accept(&producer.open(now).unwrap(), now).unwrap();
    (producer, consumer)
}

#[test]
fn both_ends_allow_a_chunk_at_each_bound_and_refuse_one_beyond_it() {
    let now = Instant::now();
    for (allowed, refused, breach) in [
        (vec!["a", "b", "c"], "", StreamError::TooManyChunks(3)),
        (vec!["éé"], "ééa", StreamError::ChunkTooLarge(4)),
        (vec!["abcd", "abcd"], "abc", StreamError::TotalTooLarge(10)),
    ] {
        let (mut producer, mut consumer) = opened(now);
        for text in &allowed {
            consumer.accept(&producer.chunk(*text, now).unwrap(), now).unwrap();
        }
        assert_eq!(producer.chunk(refused, now), Err(breach.clone()));
        assert_eq!(consumer.accept(&frame(Chunk, allowed.len() as u64 + 1, refused), now), Err(breach));

        consumer.accept(&producer.done(now).unwrap(), now).unwrap();
        assert_eq!(consumer.text(), allowed.concat());
    }
}

#[test]
fn at_its_deadline_a_stream_can_only_abort() {
    let start = Instant::now();
    let (mut producer, mut consumer) = opened(start);
    let (just_in_time, late) = (start + TTL - Duration::from_nanos(1), start + TTL);
    consumer.accept(&producer.chunk("a", just_in_time).unwrap(), just_in_time).unwrap();

    assert_eq!(consumer.state().deadline(), Some(late));
    assert_eq!(producer.chunk("b", late), Err(StreamError::Expired(5.0)));
    assert_eq!(producer.done(late), Err(StreamError::Expired(5.0)));
    assert_eq!(consumer.accept(&frame(Done, 2, ""), late), Err(StreamError::Expired(5.0)));

    consumer.accept(&producer.abort("too slow", late).unwrap(), late).unwrap();
    assert!(consumer.closed() && consumer.aborted());
    assert_eq!((consumer.text(), consumer.abort_reason()), ("a", Some("too slow")));
}

#[test]
fn a_consumer_names_each_fault_of_order() {
    let now = Instant::now();
    let mut consumer = StreamConsumer::new("s");
    let foreign = StreamFrame { stream_id: "other".into(), ..frame(Chunk, 1, "x") };
    for (frame, outcome) in [
        (frame(Chunk, 0, "x"), Err(StreamError::NotOpen)),
        (frame(Open, 1, ""), Err(StreamError::OutOfOrder { expected: 0, got: 1 })),
        (frame(Open, 0, ""), Ok(())),
        (frame(Open, 1, ""), Err(StreamError::AlreadyOpen)),
        (foreign, Err(StreamError::WrongStream)),
        (frame(Chunk, 2, "x"), Err(StreamError::OutOfOrder { expected: 1, got: 2 })),
        (frame(Chunk, 1, "a"), Ok(())),
        (frame(Chunk, 1, "x"), Err(StreamError::OutOfOrder { expected: 2, got: 1 })),
        (frame(Done, 2, ""), Ok(())),
        (frame(Abort, 3, ""), Err(StreamError::Closed)),
    ] {
        assert_eq!(consumer.accept(&frame, now), outcome, "{frame:?}");
    }
    assert_eq!(consumer.text(), "a");
}

#[test]
fn declared_bounds_can_narrow_a_ceiling_but_never_raise_it() {
    let declared = |bounds| serde_json::from_value::<DeclaredBounds>(bounds).unwrap();
    assert_eq!(SMALL.narrowed(declared(json!({"max_chunks": 2}))), Ok(StreamBounds { max_chunks: 2, ..SMALL }));
    for bound in ["max_chunks", "max_chunk_bytes", "max_total_bytes", "ttl_seconds"] {
        for value in [0, 11] {
            let declared = declared(json!({bound: value}));
            assert!(SMALL.narrowed(declared).unwrap_err().to_string().contains(bound));
            assert_eq!(SMALL.tightened(declared), SMALL);
        }
    }
    assert!(StreamProducer::new("s", StreamBounds { ttl_seconds: f64::NAN, ..SMALL }).is_err());
}

#[test]
fn only_a_chat_of_kind_stream_is_parsed_as_a_stream_frame() {
    assert_eq!(parse_stream_frame(&json!({"type": "chat", "payload": "hi", "seq": 7})), Ok(None));
    let backwards = json!({"kind": "stream", "stream_id": "s", "seq": -1, "frame_type": "chunk"});
    assert!(matches!(parse_stream_frame(&backwards), Err(StreamError::Malformed(_))));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn what_a_producer_makes_crosses_the_wire_whole(chunks in vec("\\PC{0,8}", 0..20)) {
        let now = Instant::now();
        let mut producer = StreamProducer::new("s", StreamBounds::default()).unwrap();
        let mut frames = vec![producer.open(now)?];
        frames.extend(chunks.iter().map(|text| producer.chunk(text, now).unwrap()));
        frames.push(producer.done(now)?);

        let mut consumer = StreamConsumer::new("s");
        for frame in frames {
            consumer.accept(&parse_stream_frame(&json!(frame))?.unwrap(), now)?;
        }
        prop_assert!(consumer.closed() && !consumer.aborted());
        prop_assert_eq!(consumer.text(), chunks.concat());
    }

    #[test]
    fn no_frames_take_a_stream_over_its_bounds_and_a_refused_one_changes_nothing(
        attempts in vec(
            (prop_oneof![5 => Just(Chunk), 1 => select(FrameType::ALL)], 0..8, "a{0,5}", 0..900_u64),
            0..16,
        ),
    ) {
        let start = Instant::now();
        let (mut consumer, mut now, mut chunks) = (opened(start).1, start, Vec::new());
        for (frame_type, slip, text, pause) in attempts {
            now += Duration::from_millis(pause);
            let before = consumer.clone();
            let seq = before.state().next_seq() + u64::from(slip == 0);
            if consumer.accept(&frame(frame_type, seq, &text), now).is_err() {
                prop_assert_eq!(consumer.state(), before.state());
                continue;
            }
            prop_assert!(slip != 0 && !before.closed() && frame_type != Open);
            prop_assert!(frame_type == Abort || now < start + TTL);
            chunks.extend((frame_type == Chunk).then_some(text));
        }
        prop_assert_eq!(consumer.text(), chunks.concat());
        prop_assert!(chunks.len() <= 3 && chunks.iter().all(|chunk| chunk.len() <= 4) && consumer.text().len() <= 10);
    }
}
