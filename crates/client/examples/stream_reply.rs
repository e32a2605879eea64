//! One agent streams an answer, and another puts it back together as it arrives.
//!
//! ```sh
//! SYNAPSE_URL=http://127.0.0.1:8876 SYNAPSE_TOKEN=<a bus token> cargo run -p synapse-client --example stream_reply
//! ```

use futures_util::{StreamExt, stream};
use std::time::{Duration, Instant};
use synapse_client::{Agent, Inbound, Inbox, StreamConsumer};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[tokio::main]
async fn main() -> Result<()> {
    let url = std::env::var("SYNAPSE_URL").unwrap_or_else(|_| "http://127.0.0.1:8876".into());
    let token = std::env::var("SYNAPSE_TOKEN").map_err(|_| "set SYNAPSE_TOKEN to a bus token")?;
    let (_, mut inbox) = Agent::connect(&url, "planner", &token).await?;
    let (writer, _) = Agent::connect(&url, "writer", &token).await?;

    // An iterator works as well: `writer.stream_reply(["partial ", "answer ", "text"], "planner")`.
    let words = stream::iter(["partial ", "answer ", "text"]).then(|word| async move {
        tokio::time::sleep(Duration::from_millis(200)).await;
        word
    });
    let writing = async { Ok(writer.stream_reply(words, "planner").await?) };
    let (stream_id, answer) = tokio::try_join!(writing, read_stream(&mut inbox))?;
    println!("stream {stream_id} said {answer:?}");
    Ok(())
}

async fn read_stream(inbox: &mut Inbox) -> Result<String> {
    let mut consumer = None;
    while let Some(inbound) = inbox.recv().await {
        let Inbound::Stream { sender, frame } = inbound else { continue };
        println!("{sender}: {} {:?}", frame.frame_type, frame.text);
        let consumer = consumer.get_or_insert_with(|| StreamConsumer::new(&frame.stream_id));
        consumer.accept(&frame, Instant::now())?;
        match consumer.abort_reason() {
            Some(reason) => return Err(format!("the stream was aborted: {reason}").into()),
            None if consumer.closed() => return Ok(consumer.text().into()),
            None => {}
        }
    }
    Err("the connection ended before the stream did".into())
}
