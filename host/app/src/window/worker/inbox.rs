//! The requests that wait for the worker.

use std::collections::VecDeque;

use tokio::sync::mpsc::UnboundedReceiver;

use super::Request;
use crate::window::status::Board;

pub struct Inbox {
    requests: UnboundedReceiver<Request>,
    waiting: VecDeque<Request>,
}

impl Inbox {
    pub fn new(requests: UnboundedReceiver<Request>) -> Self {
        Self {
            requests,
            waiting: VecDeque::new(),
        }
    }

    /// The next request, or `None` once the window has closed.
    pub async fn next(&mut self) -> Option<Request> {
        match self.waiting.pop_front() {
            Some(request) => Some(request),
            None => self.requests.recv().await,
        }
    }

    /// Whether the next request makes `request` needless, as more of the same drag or typing does.
    pub fn supersedes(&mut self, request: &Request) -> bool {
        self.waiting
            .extend(std::iter::from_fn(|| self.requests.try_recv().ok()));
        match (request, self.waiting.front()) {
            (Request::Act(input), Some(Request::Act(next))) => next.replaces(input),
            (Request::Restyle(restyle), Some(Request::Restyle(next))) => {
                restyle.gesture.is_some() && restyle.gesture == next.gesture
            }
            (Request::Look(_), Some(Request::Look(_))) => true,
            _ => false,
        }
    }

    /// Runs work that may involve a model, under this title. Returns `None` if it is cancelled.
    pub async fn unless_cancelled<T, E>(
        &mut self,
        title: &str,
        work: impl Future<Output = Result<T, E>>,
        board: &Board,
    ) -> Result<Option<T>, E> {
        board.update(|status| status.request = Some(title.to_owned()));
        tokio::select! {
            done = work => done.map(Some),
            () = self.cancellation() => Ok(None),
        }
    }

    /// Returns when the user cancels or closes the window. Requests are kept for later.
    async fn cancellation(&mut self) {
        while !self
            .waiting
            .iter()
            .any(|request| matches!(request, Request::Cancel))
        {
            match self.requests.recv().await {
                Some(request) => self.waiting.push_back(request),
                None => return,
            }
        }
    }
}
