//! The signals that ask a process to end, caught so that they can be passed on to a child.

pub use platform::*;

#[cfg(unix)]
mod platform {
    use crate::cli::exit::Exit;
    use futures_util::{StreamExt, stream};
    use rustix::process::{self, Pid};
    use std::io;
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;
    use tokio::process::Child;
    use tokio::signal::unix::{self, SignalKind};

    #[derive(Clone, Copy)]
    pub struct Signal(process::Signal);

    /// From now on, these signals come here, and no longer end the process.
    pub fn catch() -> io::Result<impl stream::Stream<Item = Signal> + Unpin> {
        let catch = |signal: process::Signal| {
            let mut caught = unix::signal(SignalKind::from_raw(signal.as_raw()))?;
            Ok(stream::poll_fn(move |cx| caught.poll_recv(cx)).map(move |()| Signal(signal)))
        };
        let ending = [process::Signal::HUP, process::Signal::INT, process::Signal::QUIT, process::Signal::TERM];
        Ok(stream::select_all(ending.into_iter().map(catch).collect::<io::Result<Vec<_>>>()?))
    }

    impl Signal {
        pub const TERMINATE: Self = Self(process::Signal::TERM);

        pub fn exit(self) -> Exit {
            Exit::of_signal(self.0.as_raw())
        }

        pub fn pass_to(self, child: &mut Child) {
            // A terminal sends these to the child as well, and a second one often means "do not clean up".
            let is_typed = [process::Signal::INT, process::Signal::QUIT].contains(&self.0)
                && io::IsTerminal::is_terminal(&io::stdin());
            if let Some(pid) = child.id().and_then(|id| Pid::from_raw(id.cast_signed())).filter(|_| !is_typed) {
                _ = process::kill_process(pid, self.0);
            }
        }
    }

    pub fn exit_of(status: ExitStatus) -> Exit {
        status.signal().map_or(Exit(status.code().unwrap_or(1) as u8), Exit::of_signal)
    }
}

#[cfg(windows)]
mod platform {
    use crate::cli::exit::Exit;
    use futures_util::{StreamExt, stream};
    use std::{io, process::ExitStatus};
    use tokio::process::Child;

    #[derive(Clone, Copy)]
    pub enum Signal {
        Interrupt,
        Terminate,
    }

    pub fn catch() -> io::Result<impl stream::Stream<Item = Signal> + Unpin> {
        let mut caught = tokio::signal::windows::ctrl_c()?;
        Ok(stream::poll_fn(move |cx| caught.poll_recv(cx)).map(|()| Signal::Interrupt))
    }

    impl Signal {
        pub const TERMINATE: Self = Self::Terminate;

        pub fn exit(self) -> Exit {
            Exit::of_signal(2)
        }

        /// The console sends an interrupt to the child as well.
        pub fn pass_to(self, child: &mut Child) {
            if matches!(self, Self::Terminate) {
                _ = child.start_kill();
            }
        }
    }

    pub fn exit_of(status: ExitStatus) -> Exit {
        Exit(status.code().and_then(|code| code.try_into().ok()).unwrap_or(1))
    }
}
