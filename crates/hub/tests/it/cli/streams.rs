use super::*;

async fn listening(hub: &Hub, options: &str) -> (Shell, Running) {
    let shell = Shell::of(&hub.mind("reader").await);
    let mut reader = shell.start(&format!("listen {options}"));
    reader.says("Listening").await;
    (shell, reader)
}

#[tokio::test]
async fn input_is_streamed_as_it_comes_in_whole_characters() {
    let hub = Hub::start().await;
    let (_home, mut reader) = listening(&hub, "--json").await;
    let shell = Shell::of(&hub.owner);
    let mut writer = shell.start("stream --to reader --keep");
    assert_eq!(reader.json().await["frame_type"], "open");
    writer.write(b"caf\xC3").await;
    assert_eq!(reader.json().await["text"], "caf");
    writer.write(b"\xA9 \xFF").await;
    let long = "語".repeat(10_000);
    writer.write(&long).await;
    writer.end().await.output();
    assert_eq!(history(&hub.owner, "").await, [format!("café \u{FFFD}{long}")]);
}

#[tokio::test]
async fn a_stream_reads_as_text() {
    let hub = Hub::start().await;
    let (_home, reader) = listening(&hub, "--count 1").await;
    Shell::of(&hub.owner).pipe("one\ntwo\u{1b}", "stream --to reader").await.output();
    assert_eq!(reader.end().await.output(), "stream from owner\n  one\n  two\\u{1b}\n");
}

#[tokio::test]
async fn a_stream_is_aborted_at_its_bounds_though_its_input_is_open() {
    let hub = Hub::start().await;
    let (_home, reader) = listening(&hub, "--count 2").await;
    let shell = Shell::of(&hub.owner);
    shell.pipe("too long", "stream --to reader --keep --max-bytes 4").await.failed(2, "aborted");
    let mut silent = shell.start("stream --to reader --ttl 50ms");
    let _open = silent.stdin.take();
    silent.end().await.failed(2, "aborted");
    assert_eq!(reader.end().await.output().matches("stream from owner aborted").count(), 2);
    assert_eq!(history(&hub.owner, "").await, NOTHING);
}
