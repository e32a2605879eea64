//! The load: clients that take any node, try another when one fails them, and note what they see.

use super::checker::{Line, Seen, Session};
use crate::cluster::desk;
use crate::support::*;
use futures_util::future::join_all;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use synapse_client::reaction::{Run, RunStatus};
use synapse_client::work::{ClaimRequest, Release};
use tokio::time;
use tokio_util::sync::CancellationToken;

const SENDERS: usize = 8;
const SESSIONS: usize = 3;
/// How long a client waits for one node.
const GIVE_UP_AFTER: Duration = Duration::from_secs(1);
const BETWEEN_EVENTS: Duration = Duration::from_millis(100);
const BETWEEN_TRIES: Duration = Duration::from_millis(20);

pub struct Clients {
    nodes: Vec<Client>,
    owner: Client,
    bus_token: String,
    claimants: Vec<Client>,
    desk: (String, Client),
    seen: RefCell<Seen>,
    /// For each session: how many of its runs were done, and the most that were running at once.
    runs: RefCell<BTreeMap<ThreadId, (usize, usize)>>,
    /// Until when each node is passed over, as a load balancer would.
    shunned: Vec<Cell<Instant>>,
    over: CancellationToken,
}

impl Clients {
    pub async fn of(nodes: &[Hub]) -> Self {
        let first = &nodes[0];
        Self {
            nodes: nodes.iter().map(|node| node.stranger.clone()).collect(),
            owner: first.owner.clone(),
            bus_token: first.bus_token.clone(),
            claimants: join_all(["a", "b", "c"].map(|name| first.mind(name))).await,
            desk: desk(first).await,
            seen: RefCell::default(),
            runs: RefCell::default(),
            shunned: vec![Cell::new(Instant::now()); nodes.len()],
            over: CancellationToken::new(),
        }
    }

    /// Returns once messages, claims and runs have all come further.
    pub async fn make_progress(&self, state: &str) {
        let counts = || {
            let (seen, runs) = (self.seen.borrow(), self.runs.borrow());
            [
                seen.acknowledged.len() / 50,
                seen.holds.len() / 2,
                runs.values().map(|&(done, _)| done).sum::<usize>() / 3,
            ]
        };
        let (before, started) = (counts(), Instant::now());
        eventually(async || counts().iter().zip(before).all(|(&now, before)| now >= before + 2).then_some(())).await;
        eprintln!("With {state}, work went on within {:.1?}", started.elapsed());
    }

    pub async fn work_during(&self, faults: impl Future<Output = ()>) -> Seen {
        let senders_done = CancellationToken::new();
        let writers = async {
            tokio::join!(
                async { (faults.await, self.over.cancel()) },
                join_all((0..SENDERS).map(|sender| self.send(sender))),
                join_all(self.claimants.iter().map(|claimant| self.claim(claimant))),
                self.post_events(),
            );
            senders_done.cancel();
        };
        let listening = senders_done
            .run_until_cancelled(join_all(self.nodes.iter().enumerate().map(|(index, node)| self.listen(index, node))));
        let watching = senders_done.run_until_cancelled(self.watch_runs());
        let (.., walks) =
            tokio::join!(writers, listening, watching, join_all((0..2).map(|_| self.walk(1, &senders_done))));

        let (log, sessions) = (lines(&self.walk(1, &senders_done).await), self.settled_sessions().await);
        let walks = walks.iter().map(|walk| walk.iter().map(|message| message.id).collect()).collect();
        Seen { log, walks, sessions, ..self.seen.take() }
    }

    /// The answer of whichever node gives one.
    async fn call<T>(&self, caller: &Client, request: impl AsyncFn(Client) -> Result<T>) -> Result<T> {
        loop {
            let node = rand::random_range(0..self.nodes.len());
            if self.shunned[node].get() > Instant::now() {
                time::sleep(Duration::from_millis(1)).await;
                continue;
            }
            match time::timeout(GIVE_UP_AFTER, request(self.nodes[node].with_token(caller.token().unwrap()))).await {
                Ok(Err(error)) if error.is_transient() => time::sleep(BETWEEN_TRIES).await,
                Ok(answer) => return answer,
                Err(_) => self.shunned[node].set(Instant::now() + 2 * GIVE_UP_AFTER),
            }
        }
    }

    async fn send(&self, sender: usize) {
        for text in (0..).map(|number| format!("{sender}-{number}")).take_while(|_| !self.over.is_cancelled()) {
            let sent = self.call(&self.owner, async |node| node.send_once(&text, &*text).await).await.unwrap();
            self.seen.borrow_mut().acknowledged.push((sent.id, text));
        }
    }

    /// Follows a thread from its start, until it has read all that was written before `writers_done`.
    async fn walk(&self, thread: i64, writers_done: &CancellationToken) -> Vec<Message> {
        let mut messages: Vec<Message> = Vec::new();
        loop {
            let (is_final, since) = (writers_done.is_cancelled(), messages.last().map_or(0, |last| last.id.0));
            let next = query(&format!("thread_id={thread}&since={since}&limit=500"));
            let history = self.call(&self.owner, async |node| node.history(&next).await).await.unwrap();
            messages.extend(history.messages);
            if is_final && !history.page.has_more {
                return messages;
            }
            time::sleep(BETWEEN_TRIES).await;
        }
    }

    async fn listen(&self, index: usize, node: &Client) {
        loop {
            let joining = Agent::builder(node.url(), &format!("listener{index}"), &self.bus_token).without_reconnect();
            if let Ok((_agent, mut inbox)) = joining.connect().await {
                let connection = self.seen.borrow().connections.len();
                self.seen.borrow_mut().connections.push(Vec::new());
                while let Some(inbound) = inbox.recv().await {
                    if let Inbound::Chat(chat) = inbound {
                        self.seen.borrow_mut().connections[connection].push(chat.msg_id);
                    }
                }
            }
            time::sleep(BETWEEN_TRIES).await;
        }
    }

    /// A release names its epoch, so that one which a frozen node acts on late does not end a later claim.
    async fn claim(&self, claimant: &Client) {
        while !self.over.is_cancelled() {
            match self.call(claimant, async |node| node.claim("deploy", ClaimRequest::default()).await).await {
                Ok(claim) => {
                    let granted_at = Timestamp::now();
                    time::sleep(BETWEEN_TRIES).await;
                    self.seen.borrow_mut().holds.push(granted_at..Timestamp::now());
                    let release = || Release { epoch: Some(claim.epoch), ..Release::default() };
                    _ = self.call(claimant, async |node| node.release("deploy", release()).await).await;
                }
                Err(error) => assert!(error.is_held(), "{error}"),
            }
            time::sleep(BETWEEN_TRIES).await;
        }
    }

    async fn post_events(&self) {
        let (path, poster) = &self.desk;
        for number in (0..).take_while(|_| !self.over.is_cancelled()) {
            let text = format!("event-{number}");
            let payload = json!({"session_key": format!("key{}", number % SESSIONS), "text": text});
            self.call(poster, async |node| node.post_event_once(&text, path, &payload).await).await.unwrap();
            self.seen.borrow_mut().events.push(text);
            time::sleep(BETWEEN_EVENTS).await;
        }
    }

    async fn watch_runs(&self) {
        loop {
            self.look_at_runs().await;
            time::sleep(BETWEEN_EVENTS).await;
        }
    }

    async fn look_at_runs(&self) -> Vec<(ThreadId, Vec<Run>)> {
        let sessions = self.call(&self.owner, async |node| node.sessions(&query("")).await).await.unwrap().sessions;
        let looks = sessions.iter().map(async |session| {
            let runs = self
                .call(&self.owner, async |node| node.runs(session.id, query("limit=500")).await)
                .await
                .unwrap()
                .runs;
            let count = |status| runs.iter().filter(|run| run.status == status).count();
            let mut noted = self.runs.borrow_mut();
            let (done, most_running) = noted.entry(session.id).or_default();
            (*done, *most_running) = (count(RunStatus::Done), count(RunStatus::Running).max(*most_running));
            (session.id, runs)
        });
        join_all(looks).await
    }

    /// Once every event is routed, and every run has ended.
    async fn settled_sessions(&self) -> Vec<Session> {
        let pending = async || self.call(&self.owner, async |node| node.events(&query("status=pending")).await).await;
        eventually(async || pending().await.unwrap().events.is_empty().then_some(())).await;
        let have_ended =
            |all: &Vec<(_, Vec<Run>)>| all.iter().flat_map(|(_, runs)| runs).all(|run| run.ended_at.is_some());
        let all = eventually(async || Some(self.look_at_runs().await).filter(have_ended)).await;
        let sessions = all.into_iter().map(async |(id, runs)| {
            let (answers, requests): (Vec<_>, Vec<_>) =
                self.walk(id.0, &self.over).await.into_iter().partition(|message| message.role == Role::Agent);
            Session {
                most_running: self.runs.borrow()[&id].1,
                runs: runs.iter().map(|run| run.started_at.unwrap()..run.ended_at.unwrap()).collect(),
                requests: lines(&requests),
                answers: answers.iter().map(|answer| answer.reply_to_id.unwrap()).collect(),
            }
        });
        join_all(sessions).await
    }
}

fn lines(messages: &[Message]) -> Vec<Line> {
    messages.iter().map(|message| (message.id, message.content.clone())).collect()
}
