use serde::{Deserialize, Serialize};

/// Where the answer to an event goes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReplyTo {
    Telegram {
        chat: i64,
        /// `message_thread_id`, only where it names a topic.
        topic: Option<i64>,
        /// Of a channel's direct messages, where each user has one.
        direct_topic: Option<i64>,
        /// The message that asked, or that carries the pressed button.
        message: Option<i64>,
        business_connection: Option<String>,
        /// A button press, which waits for `answerCallbackQuery`.
        callback: Option<String>,
    },
    Slack {
        channel: String,
        /// The `ts` of the thread's first message. None in an unthreaded direct chat.
        thread: Option<String>,
    },
    Github {
        /// `owner/name`, safe to put in a path.
        repository: String,
        thread: GithubThread,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GithubThread {
    /// An issue, or the general comments of a pull request.
    Issue { number: u64 },
    /// Comments on a line of a pull request. `comment` is the first of them.
    Review { number: u64, comment: u64 },
    /// GraphQL node ids. `comment` is the one that asked, if that is at the top level: only those take replies.
    Discussion { node: String, comment: Option<String> },
}

impl ReplyTo {
    /// What is the same for all events that one answer can serve.
    pub fn place(mut self) -> Self {
        if let Self::Telegram { message, callback, .. } = &mut self {
            (*message, *callback) = (None, None);
        }
        self
    }
}
