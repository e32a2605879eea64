//! A task as a stream of events: the task, its answer piece by piece, and each change of state.

use super::wire;
use a2a::{StreamResponse, TaskArtifactUpdateEvent, TaskStatusUpdateEvent};
use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use synapse_core::{Result, chat};
use synapse_engine::{ErrandNews, ErrandState, Following};

pub fn of(following: Following, hub_url: String, history: Option<i32>) -> impl Stream<Item = Result<StreamResponse>> {
    let task = StreamResponse::Task(wire::task(&following.errand, &hub_url, history));
    let updates = stream::try_unfold(Teller { following, hub_url, told: String::new() }, async |mut teller| {
        let news = teller.following.next().await?;
        Result::<_>::Ok(news.map(|news| (stream::iter(teller.tell(news)).map(Ok), teller)))
    });
    stream::iter([Ok(task)]).chain(updates.try_flatten())
}

struct Teller {
    following: Following,
    hub_url: String,
    /// What the client has of the answer.
    told: String,
}

impl Teller {
    fn tell(&mut self, news: ErrandNews) -> Vec<StreamResponse> {
        match (news, &self.following.errand.state) {
            (ErrandNews::Text { text, continues }, _) => {
                self.told.truncate(if continues { self.told.len() } else { 0 });
                self.told += &text;
                vec![self.piece(&text, &[], continues, false)]
            }
            (ErrandNews::Progress, ErrandState::Answered(answer)) => vec![self.last_piece(answer), self.status()],
            (ErrandNews::Progress, _) => vec![self.status()],
        }
    }

    /// The rest of the answer; or all of it, in place of a beginning that turned out not to be one.
    fn last_piece(&self, answer: &chat::Message) -> StreamResponse {
        let rest = answer.content.strip_prefix(&self.told).or((self.told.trim() == answer.content).then_some(""));
        let rest = rest.filter(|_| !self.told.is_empty());
        self.piece(rest.unwrap_or(&answer.content), &answer.files, rest.is_some(), true)
    }

    fn piece(&self, text: &str, files: &[chat::File], append: bool, is_last: bool) -> StreamResponse {
        let errand = &self.following.errand;
        StreamResponse::ArtifactUpdate(TaskArtifactUpdateEvent {
            task_id: errand.request.id.to_string(),
            context_id: errand.context.clone(),
            artifact: wire::artifact(text, files, &self.hub_url),
            append: Some(append),
            last_chunk: Some(is_last),
            metadata: None,
        })
    }

    fn status(&self) -> StreamResponse {
        let errand = &self.following.errand;
        StreamResponse::StatusUpdate(TaskStatusUpdateEvent {
            task_id: errand.request.id.to_string(),
            context_id: errand.context.clone(),
            status: wire::status(errand),
            metadata: None,
        })
    }
}
