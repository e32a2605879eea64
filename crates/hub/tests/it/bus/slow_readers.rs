//! A reader that falls behind slows its own producer or is closed. No stream gets a hole.

use super::streams::frame;
use crate::support::*;

const SMALL_QUEUES: &str = "[limits]\nunsent_bytes_per_connection = 1048576";
/// Together they are far more than the queue and the kernel's buffers hold.
const CHUNKS: usize = 256;

fn chunk(seq: usize) -> Value {
    frame("chunk", seq, &".".repeat(32 << 10))
}

async fn produce(writer: &mut Socket) {
    writer.send(frame("open", 0, "")).await;
    for seq in 1..=CHUNKS {
        writer.send(chunk(seq)).await;
    }
}

#[tokio::test]
async fn a_streams_only_reader_sets_its_pace() {
    let hub = Hub::with(SMALL_QUEUES).await;
    let (mut writer, mut reader) = (hub.socket("writer").await, hub.socket("reader").await);
    let reading = async {
        for seq in 0..=CHUNKS {
            assert_eq!(reader.next().await["seq"], seq);
            hub.stranger.health().await.unwrap();
        }
    };
    tokio::join!(produce(&mut writer), reading);
}

#[tokio::test]
async fn an_only_reader_that_stalls_is_dropped_and_frees_its_producer() {
    let hub = Hub::with(SMALL_QUEUES).await;
    let (mut writer, _stalled) = (hub.socket("writer").await, hub.socket("reader").await);
    produce(&mut writer).await;
    writer.sees_leave("reader").await;
}

#[tokio::test]
async fn one_of_several_readers_that_falls_behind_is_closed_and_holds_up_no_one() {
    stream_past_a_stalled_reader(Hub::with(SMALL_QUEUES).await).await;
}

#[tokio::test]
async fn a_hub_with_too_much_unsent_in_all_closes_the_reader_that_is_behind() {
    stream_past_a_stalled_reader(Hub::with("[limits]\nunsent_bytes = 1048576").await).await;
}

async fn stream_past_a_stalled_reader(hub: Hub) {
    let (mut writer, mut reader, mut stalled) =
        (hub.socket("writer").await, hub.socket("reader").await, hub.socket("reader-rx").await);
    let stalling = async {
        // It reads again once the hub has given up on it.
        hub.socket("onlooker").await.sees_leave("reader-rx").await;
        for seq in 0.. {
            match stalled.receive().await {
                Ok(frame) => assert_eq!(frame["seq"], seq),
                Err(end) => return assert_eq!(close_of(end), Close::TOO_SLOW),
            }
        }
    };
    let streaming = async {
        for seq in 0..=CHUNKS {
            writer.send(if seq == 0 { frame("open", 0, "") } else { chunk(seq) }).await;
            assert_eq!(reader.next().await["seq"], seq);
        }
    };
    tokio::join!(stalling, streaming);
}
