//! What one caller's heavy work costs the others.

use super::Bench;
use crate::report::{Figure, Target};
use crate::stock::COMMON_WORD;
use crate::{client::Http, server::Hub, stats::Timings, wire::http};
use anyhow::Result;
use std::thread;
use std::time::{Duration, Instant};

const UPLOAD_BYTES: usize = 64 << 20;
const TOO_MANY_REQUESTS: u16 = 429;
const PROBES: [(&str, &str, &str); 2] = [
    ("read", "GET /chat/history?limit=10", ""),
    ("send", "POST /chat/send", r#"{"content": "How is it going?", "target": "worker"}"#),
];

pub fn run(bench: &mut Bench) -> Result<()> {
    let period = bench.options.seconds;
    let ([_, large], report) = bench.stocked()?;
    let (hub, token) = (&large.hub, &large.hub.owner_token);
    let form = format!(
        "--part\r\nContent-Disposition: form-data; name=\"file\"; filename=\"large.txt\"\r\n\r\n{}\r\n--part--\r\n",
        "x".repeat(UPLOAD_BYTES)
    );
    for (name, callers, request) in [
        ("searches", 1, http::request(&format!("GET /chat/history?q={COMMON_WORD}"), token, "")),
        (
            "64 MiB uploads",
            1,
            http::typed_request("POST /chat/send", token, "multipart/form-data; boundary=part", &form),
        ),
        ("a storm of logins", 8, http::request("POST /login", "", &Hub::owner_login().to_string())),
    ] {
        let quiet = probe(hub, Instant::now() + period)?;
        let (end, request) = (Instant::now() + period, &request);
        let disturbed = thread::scope(|scope| {
            let callers: Vec<_> =
                (0..callers).map(|_| scope.spawn(move || repeat(hub.owner()?, request, end))).collect();
            let timings = probe(hub, end);
            callers.into_iter().try_for_each(|caller| caller.join().expect("no panic")).and(timings)
        })?;
        for (((probe, ..), quiet), disturbed) in PROBES.iter().zip(quiet).zip(disturbed) {
            let figure = Figure::new(format!("A {probe} during {name}"), disturbed.p99_ms(), "ms");
            report.add(figure.beside("undisturbed", quiet.p99_ms()).aim(Target::RatioAtMost(2.0)));
        }
    }
    Ok(())
}

fn probe(hub: &Hub, end: Instant) -> Result<[Timings; 2]> {
    let (mut owner, mut timings) = (hub.owner()?, <[Timings; 2]>::default());
    while Instant::now() < end {
        for ((_, line, body), timings) in PROBES.iter().zip(&mut timings) {
            timings.time(|| owner.call(line, body)?.success())?;
            thread::sleep(Duration::from_millis(1));
        }
    }
    Ok(timings)
}

/// Refusing is a right answer to a storm.
fn repeat(mut caller: Http, request: &[u8], end: Instant) -> Result<()> {
    while Instant::now() < end {
        caller.write(request)?;
        let response = caller.finish()?;
        if response.status != TOO_MANY_REQUESTS {
            response.success()?;
        }
    }
    Ok(())
}
