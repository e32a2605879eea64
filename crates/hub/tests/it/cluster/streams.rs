//! A stream reaches a reader on another node whole, or ends there with a reason.

use super::*;
use std::time::Instant;

fn frame(frame_type: &str, seq: usize, text: &str) -> Value {
    json!({"target": "reader", "kind": "stream", "stream_id": "s", "frame_type": frame_type, "seq": seq, "text": text})
}

/// One stream, as its reader puts it together. A gap fails the test.
struct Reading {
    socket: Socket,
    stream: Option<StreamConsumer>,
}

impl Reading {
    fn on(socket: Socket) -> Self {
        Self { socket, stream: None }
    }

    async fn until(&mut self, is_enough: impl Fn(&StreamConsumer) -> bool) -> &StreamConsumer {
        while !self.stream.as_ref().is_some_and(&is_enough) {
            if let Some(frame) = parse_stream_frame(&self.socket.next_of("chat").await).unwrap() {
                let stream = self.stream.get_or_insert_with(|| StreamConsumer::new(&frame.stream_id));
                stream.accept(&frame, Instant::now()).unwrap();
            }
        }
        self.stream.as_ref().unwrap()
    }

    /// Its text, and why it was aborted.
    async fn end(&mut self) -> (&str, Option<&str>) {
        let stream = self.until(StreamConsumer::closed).await;
        (stream.text(), stream.abort_reason())
    }
}

/// A stream from `a` to `b`, whose first chunk has arrived.
async fn begun(a: &Hub, b: &Hub) -> (Socket, Reading) {
    let (mut writer, mut reading) = (a.socket("writer").await, Reading::on(b.socket("reader").await));
    writer.send(frame("open", 0, "")).await;
    writer.send(frame("chunk", 1, "first")).await;
    reading.until(|stream| stream.text() == "first").await;
    (writer, reading)
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_stream_reaches_readers_on_every_node() {
    let cluster = Cluster::start().await;
    let nodes: [Hub; 3] = cluster.nodes("").await;
    let (writer, _inbox) = nodes[0].guest("writer").await;
    let readers = join_all(nodes.iter().zip(["p/a", "p/b", "p/c"]).map(|(node, name)| node.socket(name))).await;
    writer.stream_reply(["partial ", "answer ", "text"], "p/*").await.unwrap();
    for reader in readers {
        assert_eq!(Reading::on(reader).end().await, ("partial answer text", None));
    }
    assert_eq!(history(&nodes[1].owner, "").await, NOTHING);
}

/// The stream is far more than the reader's queue and the kernel's buffers hold.
#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_slow_reader_on_another_node_sets_the_pace() {
    const CHUNKS: usize = 480;
    let cluster = Cluster::start().await;
    let [a, b] = cluster.nodes("limits.unsent_bytes_per_connection = 1048576").await;
    let (mut writer, mut reader, text) = (a.socket("writer").await, b.socket("reader").await, ".".repeat(32 << 10));
    let writing = async {
        for seq in 0..=CHUNKS {
            writer.send(if seq == 0 { frame("open", 0, "") } else { frame("chunk", seq, &text) }).await;
        }
    };
    let reading = async {
        for seq in 0..=CHUNKS {
            assert_eq!(reader.next().await["seq"], seq);
            b.stranger.health().await.unwrap();
        }
    };
    tokio::join!(writing, reading);
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_stream_is_aborted_when_its_producers_node_dies() {
    let cluster = Cluster::start().await;
    let [mut a, b] = cluster.nodes("").await;
    let (_writer, mut reading) = begun(&a, &b).await;
    a.stop("KILL").await;
    assert_eq!(reading.end().await, ("first", Some("the producer's node has gone, or the link to it")));
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn both_ends_are_told_when_nats_goes_down_and_streams_work_again_when_it_is_back() {
    let mut cluster = Cluster::start().await;
    let [a, b] = cluster.nodes("").await;
    let (mut writer, mut reading) = begun(&a, &b).await;
    cluster.nats.crash();
    becomes(&a, "/health", "degraded").await;
    for refused in [frame("chunk", 2, "lost"), frame("open", 0, "")] {
        writer.send(refused).await;
        assert_has(&writer.next_of("error").await, json!({"stream_id": "s", "error_code": "stream_cut_off"}));
    }
    assert!(matches!(reading.end().await, ("first", Some(_))));

    cluster.nats.resume().await;
    tokio::join!(becomes(&a, "/health", "ok"), becomes(&b, "/health", "ok"));
    a.guest("again").await.0.stream_reply(["whole"], "reader").await.unwrap();
    assert_eq!(Reading::on(reading.socket).end().await, ("whole", None));
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_stream_is_aborted_on_a_gap() {
    let cluster = Cluster::start().await;
    let mut lossy = services::Lossy::before(&cluster.nats).await;
    let [a] = cluster.nodes("").await;
    let variables = [cluster.variables(), vec![("SYNAPSE_HUB_NATS_URL", lossy.url.clone())]].concat();
    let mut b = Hub::unclaimed(site("", variables).await).await;
    b.bus_token = a.bus_token.clone();
    becomes(&b, "/health", "ok").await;

    let (mut writer, mut reading) = begun(&a, &b).await;
    writer.send(frame("chunk", 2, services::Lossy::DOOMED)).await;
    lossy.has_dropped().await;
    writer.send(frame("chunk", 3, "third")).await;
    assert_eq!(reading.end().await, ("first", Some("the link between the hub's nodes was lost")));
}

#[tokio::test]
#[ignore = "needs the services of a cluster"]
async fn a_run_streams_to_people_on_other_nodes_from_its_start() {
    let (cluster, model) = (Cluster::start().await, Model::start().await);
    let mut nodes: [Hub; 2] = cluster.nodes(&model.settings()).await;
    cluster.steward_first(&mut nodes).await;
    let other = &nodes[1];
    let viewer = async || {
        let mut socket = Socket::open(other, "owner").await;
        socket.send(json!({"type": "heartbeat", "token": other.owner.token()})).await;
        socket.next_of("welcome").await;
        Reading::on(socket)
    };
    let mut early = viewer().await;
    post(other, &desk(other).await, "Where is my order?").await;
    let mut call = model.call().await;
    call.say("On ");
    early.until(|stream| stream.text() == "On ").await;
    let mut late = viewer().await;
    late.until(|stream| stream.text() == "On ").await;
    call.answer("its way");
    assert_eq!([early.end().await, late.end().await], [("On its way", None); 2]);
}
