use crate::support::*;
use futures_util::{StreamExt, stream};
use std::time::Instant;

/// A frame of the stream `s` to `reader`, as stock clients write it.
pub fn frame(frame_type: &str, seq: usize, text: &str) -> Value {
    json!({
        "target": "reader", "kind": "stream", "stream_id": "s",
        "frame_type": frame_type, "seq": seq, "text": text, "payload": text,
    })
}

fn open(field: &str, value: Value) -> Value {
    let mut open = frame("open", 0, "");
    open[field] = value;
    open
}

/// Reads one stream to its end. A gap or a stray frame fails the test.
async fn read(reader: &mut Socket) -> StreamConsumer {
    let mut consumer = None;
    loop {
        let chat = reader.next().await;
        let frame = parse_stream_frame(&chat).unwrap().unwrap_or_else(|| panic!("not of a stream: {chat}"));
        assert_eq!(json!([chat["sender"], chat["payload"]]), json!(["writer", frame.text]));
        let reading = consumer.get_or_insert_with(|| StreamConsumer::new(&frame.stream_id));
        reading.accept(&frame, Instant::now()).unwrap();
        if reading.closed() {
            return reading.clone();
        }
    }
}

/// The `error_code` of all that the writer has been sent, which must be about the stream `s`.
async fn errors(writer: &mut Socket) -> Vec<String> {
    let frames = writer.drain().await;
    assert!(frames.iter().all(|frame| frame["type"] == "error" && frame["stream_id"] == "s"), "{frames:?}");
    frames.iter().map(|frame| frame["error_code"].as_str().unwrap().into()).collect()
}

#[tokio::test]
async fn an_iterator_or_an_async_stream_reaches_its_readers_and_is_never_stored() {
    let hub = Hub::start().await;
    let (mut reader, mut bystander) = (hub.socket("reader").await, hub.socket("bystander").await);
    let (writer, _) = hub.guest("writer").await;
    let words = ["partial ", "answer ", "text"];
    let ids = [writer.stream_reply(words, "reader").await, writer.stream_reply(stream::iter(words), "reader").await];
    for id in ids {
        let stream = read(&mut reader).await;
        assert_eq!(
            (stream.stream_id(), stream.text(), stream.aborted()),
            (&*id.unwrap(), "partial answer text", false)
        );
    }
    assert!(bystander.drain().await.is_empty());
    assert_eq!(history(&hub.owner, "").await, NOTHING);
}

#[tokio::test]
async fn the_hub_aborts_a_stream_that_breaks_a_declared_bound_its_ceiling_or_the_order() {
    let hub = Hub::with("[limits]\nstream_chunks = 3\nstream_chunk_bytes = 4\nstream_total_bytes = 10").await;
    let mut reader = hub.socket("reader").await;
    for (bounds, allowed, (breach, seq, text), code) in [
        (json!({"max_chunks": 1}), &["a"][..], ("chunk", 2, "b"), "stream_max_chunks"),
        (json!({"max_chunk_bytes": 2}), &["é"], ("chunk", 2, "éa"), "stream_max_chunk_bytes"),
        (json!({"max_total_bytes": 3}), &["ab", "c"], ("chunk", 3, "d"), "stream_max_total_bytes"),
        (json!(null), &["a", "b", "c"], ("chunk", 4, "d"), "stream_max_chunks"),
        (json!(null), &["abcd"], ("chunk", 2, "abcde"), "stream_max_chunk_bytes"),
        (json!(null), &["abcd", "abcd"], ("chunk", 3, "abc"), "stream_max_total_bytes"),
        (json!(null), &["a"], ("chunk", 3, "gap"), "stream_out_of_order"),
        (json!(null), &["a"], ("done", 1, ""), "stream_out_of_order"),
        (json!(null), &["a"], ("open", 0, ""), "stream_already_open"),
        (json!(null), &["a"], ("pause", 2, ""), "stream_malformed"),
    ] {
        let mut writer = hub.socket("writer").await;
        writer.send(open("bounds", bounds)).await;
        for (seq, text) in (1..).zip(allowed) {
            writer.send(frame("chunk", seq, text)).await;
        }
        for late in [frame(breach, seq, text), frame("chunk", seq + 1, "x"), frame("done", seq + 2, "")] {
            writer.send(late).await;
        }
        assert_eq!(errors(&mut writer).await, [code]);
        let stream = read(&mut reader).await;
        assert!(
            stream.text() == allowed.concat() && stream.abort_reason().is_some_and(|why| !why.is_empty()),
            "{stream:?}"
        );
        assert!(reader.drain().await.is_empty());
        drop(writer);
        reader.sees_leave("writer").await;
    }
}

#[tokio::test]
async fn a_silent_stream_is_aborted_when_its_time_is_up() {
    for (settings, bounds) in [("", json!({"ttl_seconds": 0.1})), ("[limits]\nstream_seconds = 0.1", json!(null))] {
        let hub = Hub::with(settings).await;
        let (mut writer, mut reader) = (hub.socket("writer").await, hub.socket("reader").await);
        writer.send(open("bounds", bounds)).await;
        assert!(read(&mut reader).await.aborted());
        assert_eq!(errors(&mut writer).await, ["stream_ttl"]);
    }
}

#[tokio::test]
async fn a_stream_that_cannot_begin_reaches_no_one() {
    let hub = Hub::start().await;
    let mut reader = hub.socket("reader").await;
    for (name, first, code) in [
        ("a", open("bounds", json!({"max_chunks": 65_537})), "stream_bad_bounds"),
        ("b", open("bounds", json!({"ttl_seconds": 0})), "stream_bad_bounds"),
        ("c", open("seq", json!(1)), "stream_out_of_order"),
        ("d", open("seq", json!("zero")), "stream_malformed"),
        ("e", frame("chunk", 1, "x"), "stream_not_open"),
    ] {
        let mut writer = hub.socket(name).await;
        writer.send(first).await;
        assert_eq!(errors(&mut writer).await, [code]);
    }
    assert!(reader.drain().await.is_empty());
}

#[tokio::test]
async fn a_connection_has_only_so_many_streams_open() {
    let hub = Hub::with("[limits]\nstreams_per_connection = 1").await;
    let (mut writer, _reader) = (hub.socket("writer").await, hub.socket("reader").await);
    for frame in [frame("open", 0, ""), frame("done", 1, ""), open("stream_id", json!("held")), frame("open", 0, "")] {
        writer.send(frame).await;
    }
    assert_eq!(errors(&mut writer).await, ["stream_too_many"]);
}

#[tokio::test]
async fn readers_are_fixed_at_open_and_only_the_producer_writes() {
    let hub = Hub::start().await;
    let (mut writer, mut reader, mut other) =
        (hub.socket("writer").await, hub.socket("reader").await, hub.socket("other").await);
    writer.send(frame("open", 0, "")).await;
    writer.drain().await;
    let mut latecomer = hub.socket("reader-rx").await;
    other.send(frame("chunk", 1, "forged")).await;
    assert_eq!(errors(&mut other).await, ["stream_not_open"]);

    let mut redirected = frame("chunk", 1, "real");
    redirected["target"] = json!("other");
    writer.send(redirected).await;
    writer.send(frame("done", 2, "")).await;
    assert_eq!(read(&mut reader).await.text(), "real");
    for socket in [&mut writer, &mut latecomer, &mut other] {
        assert_eq!(socket.drain().await, NOTHING);
    }
}

#[tokio::test]
async fn when_the_producer_dies_its_readers_get_an_abort_and_nothing_is_kept() {
    let hub = Hub::start().await;
    let (mut writer, mut reader) = (hub.socket("writer").await, hub.socket("reader").await);
    writer.send(open("keep", json!(true))).await;
    writer.send(frame("chunk", 1, "half")).await;
    writer.drain().await;
    drop(writer);

    let stream = read(&mut reader).await;
    assert_eq!((stream.text(), stream.aborted()), ("half", true));
    assert_eq!(history(&hub.owner, "").await, NOTHING);
}

#[tokio::test]
async fn the_sdk_stops_a_runaway_or_silent_source_and_tells_the_readers() {
    let hub = Hub::start().await;
    let ((writer, _), mut reader) = (hub.guest("writer").await, hub.socket("reader").await);
    let runaway = writer.stream_reply(std::iter::repeat("x"), "reader").await.unwrap_err();
    let stream = read(&mut reader).await;
    assert_eq!((runaway.code(), stream.text().len(), stream.aborted()), (Some("stream_max_chunks"), 256, true));

    for (ttl_seconds, code) in [(0.1, "stream_ttl"), (3601.0, "stream_bad_bounds")] {
        let options =
            StreamOptions { bounds: StreamBounds { ttl_seconds, ..Default::default() }, ..Default::default() };
        let silent = writer.stream_reply_with(stream::pending::<String>(), "reader", options).await;
        assert_eq!(silent.unwrap_err().code(), Some(code));
    }
    assert!(read(&mut reader).await.aborted());

    let unfinished = writer.stream_reply(stream::iter(["x"]).chain(stream::pending()), "reader");
    assert!(futures_util::FutureExt::now_or_never(unfinished).is_none());
    assert!(read(&mut reader).await.aborted());
}

#[tokio::test]
async fn a_kept_stream_becomes_one_ordinary_message() {
    let hub = Hub::start().await;
    let mind = hub.mind("writer").await;
    let asked = hub.owner.send("status?").await.unwrap();
    let (writer, _) = hub.joining_as("writer", &mind).connect().await.unwrap();
    let keep = StreamOptions { keep: true, ..StreamOptions::default() };
    let id = writer.stream_reply_with(["all ", "\"green\""], Destination::reply_to(asked.id), keep).await.unwrap();

    let stored = hub.owner.history(&query("")).await.unwrap().messages;
    assert_eq!(texts(&stored), ["status?", "all \"green\""]);
    assert_eq!((&stored[1].metadata["stream_id"], stored[1].reply_to_id), (&json!(id), Some(asked.id)));
}

#[tokio::test]
async fn chats_and_stream_frames_arrive_in_the_order_sent() {
    let hub = Hub::start().await;
    let (mut writer, mut reader) = (hub.socket("writer").await, hub.socket("reader").await);
    let chat = |payload| json!({"target": "reader", "payload": payload});
    let sent = [chat("a"), frame("open", 0, ""), chat("b"), frame("chunk", 1, "c"), chat("d"), frame("done", 2, "")];
    for frame in sent.clone() {
        writer.send(frame).await;
    }
    for frame in sent {
        assert_eq!(reader.next().await["payload"], frame["payload"]);
    }
}

#[tokio::test]
async fn revocation_removes_a_reader_and_aborts_a_producer() {
    let hub = Hub::start().await;
    let (mut reader, mut writer) = (hub.socket("reader").await, Socket::open(&hub, "writer").await);
    let (writing, reading) = (hub.owner.create_bus_token().await.unwrap(), hub.owner.create_bus_token().await.unwrap());
    let mut revoked = Socket::open(&hub, "reader-rx").await;
    for (socket, issued) in [(&mut revoked, &reading), (&mut writer, &writing)] {
        socket.send(json!({"type": "heartbeat", "token": issued.token})).await;
        socket.drain().await;
    }
    writer.send(frame("open", 0, "")).await;
    assert_eq!(revoked.next().await["frame_type"], "open");

    hub.owner.revoke_bus_token(reading.id).await.unwrap();
    writer.send(frame("chunk", 1, "secret")).await;
    writer.drain().await;
    assert_eq!(close_of(revoked.receive().await.unwrap_err()), Close::AUTH_REVOKED);
    hub.owner.revoke_bus_token(writing.id).await.unwrap();
    let stream = read(&mut reader).await;
    assert_eq!((stream.text(), stream.aborted()), ("secret", true));
}
