use super::Bench;
use crate::load::{self, Extent, Tag};
use crate::report::{Figure, Target, number};
use crate::server::{Hook, Hub};
use crate::{options::Options, stats::Timings, wire::http};
use anyhow::{Result, ensure};
use serde_json::json;
use std::time::{Duration, Instant};
use std::{cell::Cell, rc::Rc, thread};

const FEW: u64 = 100;
/// A prime, so that steps of this size visit all the stored sessions, far apart.
const STRIDE: u64 = 1_000_003;
/// The last rule matches.
const ROUTING: &str = r#"
```route
source = "billing"
ignore = true
```

```route
when = "payload.kind == 'test'"
ignore = true
```

```route
source = "shop"
when = "payload.kind == 'refund'"
session_key = "order:{{ payload.order.id }}"
profile = "clerk"
request = "Refund asked for order {{ payload.order.id }}: {{ payload.reason }}"
```
"#;

pub fn run(bench: &mut Bench) -> Result<()> {
    let Bench { options, report, .. } = bench;
    for sessions in [FEW, options.sessions.get()] {
        let (shop, period) = (Shop::open(options)?, Extent::Time(options.seconds));
        shop.flood(Extent::Count(sessions), |event| event)?;
        let name = |what| format!("{} sessions: {what}", number(sessions as f64));
        let waits = shop.wake_polls(sessions)?;
        report.add(Figure::new(name("to a waiting poll, median"), waits.median_ms(), "ms").aim(Target::AtMost(5.0)));
        report.add(Figure::new(name("to a waiting poll, p99"), waits.p99_ms(), "ms"));
        let joining = shop.flood(period, move |event| event * STRIDE % sessions)?;
        report.add(Figure::new(name("events that join one"), joining, "events/s").aim(Target::AtLeast(5000.0)));
        let opening = shop.flood(period, move |event| sessions + event)?;
        report.add(Figure::new(name("events that open one"), opening, "events/s").aim(Target::AtLeast(5000.0)));
    }
    Ok(())
}

/// A hub where each order is a session that the mind `clerk` answers.
struct Shop<'a> {
    options: &'a Options,
    hub: Hub,
    hook: Hook,
    clerk_key: String,
    reason: String,
}

impl<'a> Shop<'a> {
    fn open(options: &'a Options) -> Result<Self> {
        let hub = Hub::start(options)?;
        let (clerk_key, hook) = (hub.add_mind("clerk")?, hub.add_source("shop", None)?);
        hub.add_source("billing", None)?;
        hub.owner()?.call("PUT /instructions/routing", &json!({"content": ROUTING}).to_string())?.success()?;
        Ok(Self { options, hub, hook, clerk_key, reason: options.text.text(options.message_bytes) })
    }

    /// Events a second, until the last one is routed. `order` picks the order that the nth event is about.
    fn flood(&self, extent: Extent, order: impl Fn(u64) -> u64 + Clone + 'static) -> Result<f64> {
        let (line, secret, reason) = (self.hook.line.clone(), self.hook.secret.clone(), self.reason.clone());
        let sent = Rc::new(Cell::new(0));
        let webhook =
            move |_: Tag| http::request(&line, &secret, &refund(order(sent.replace(sent.get() + 1)), &reason));
        let outcome = load::requests(self.hub.process.address(), self.options.senders.get(), extent, None, webhook)?;
        let mut owner = self.hub.owner()?;
        while owner.get("/events?status=pending&limit=1")?["events"] != json!([]) {
            ensure!(outcome.started.elapsed() < Duration::from_secs(600), "events are still pending");
            thread::sleep(Duration::from_millis(10));
        }
        let per_second = outcome.count as f64 / outcome.started.elapsed().as_secs_f64();
        let unread = self.hub.unread(&self.clerk_key)?;
        ensure!(unread == outcome.count, "{} events made {unread} requests", outcome.count);
        self.hub.http(&self.clerk_key)?.post("/chat/read", json!({})).map(|_| per_second)
    }

    fn wake_polls(&self, sessions: u64) -> Result<Timings> {
        let (mut clerk, mut sender) = (self.hub.http(&self.clerk_key)?, self.hub.http(&self.hook.secret)?);
        let (mut timings, started) = (Timings::default(), Instant::now());
        for event in (0..).take_while(|_| started.elapsed() < self.options.seconds) {
            let order = event * STRIDE % sessions;
            clerk.begin("GET /chat/poll?wait=30", "")?;
            // Nothing tells a caller that its poll has begun to wait.
            thread::sleep(Duration::from_millis(2));
            let polled = timings.time(|| {
                sender.begin(&self.hook.line, &refund(order, &self.reason))?;
                clerk.finish()
            });
            let request = polled?.json()?["messages"][0]["content"].to_string();
            ensure!(request.contains(&format!("order {order}:")), "order {order} came as {request}");
            sender.finish()?.success()?;
        }
        Ok(timings)
    }
}

fn refund(order: u64, reason: &str) -> String {
    format!(r#"{{"kind":"refund","order":{{"id":{order},"total":49.9,"currency":"EUR"}},"reason":"{reason}"}}"#)
}
