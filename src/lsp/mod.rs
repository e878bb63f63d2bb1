//! The language server: diagnostics, hovers and quick fixes from the same scan as the command line's.

mod actions;
mod clause;
mod diagnostics;
mod hover;
mod project;
mod protocol;
mod session;
mod transport;

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::Result;
use crate::workspace::Progress;
use protocol::{DocumentParams, FoldersParams, WatchedFilesParams, path_of};
use session::Session;
use transport::Refusal;

const PAUSE: Duration = Duration::from_millis(200);
const WATCHED_FILES: &str = "workspace/didChangeWatchedFiles";

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Starting,
    Running,
    ShutDown,
}

#[derive(Default)]
struct Server {
    stage: Stage,
    session: Session,
    /// The editor can tell of changes on disk.
    watches_files: bool,
    /// What was last sent for each URI.
    published: BTreeMap<String, Value>,
}

/// Serves one editor. Returns whether it asked for a shutdown before it left.
pub fn serve() -> Result<bool> {
    let background = Arc::new(Progress::default());
    let cancelled = Arc::clone(&background);
    let incoming = transport::incoming(move || cancelled.is_cancelled.store(true, Ordering::Relaxed));
    let mut server = Server::default();
    loop {
        // Edits that arrive during a scan are all taken in before the next one.
        let message = match incoming.try_recv() {
            Ok(message) => Some(message),
            Err(_) => server.wait(&incoming, &background)?,
        };
        match message {
            None => break,
            Some(Ok(Message::Notification(notification))) if notification.method == "exit" => break,
            Some(Ok(Message::Notification(notification))) => server.take_in(notification)?,
            Some(Ok(Message::Request(request))) => {
                server.publish()?;
                transport::respond(json!(request.id), server.answer(request))?;
            }
            Some(Ok(Message::Response(_))) => {}
            Some(Err(refusal)) => transport::respond(Value::Null, Err(refusal))?,
        }
    }
    Ok(server.stage == Stage::ShutDown)
}

impl Server {
    /// Publishes what is known, and uses a pause in the messages to finish the scans.
    fn wait<T>(&mut self, incoming: &Receiver<T>, background: &Arc<Progress>) -> Result<Option<T>> {
        self.publish()?;
        while self.stage == Stage::Running && self.session.projects.iter().any(|project| project.is_provisional) {
            background.is_cancelled.store(false, Ordering::Relaxed);
            match incoming.recv_timeout(PAUSE) {
                Err(RecvTimeoutError::Timeout) => self.session.settle(background),
                other => return Ok(other.ok()),
            }
            self.publish()?;
        }
        Ok(incoming.recv().ok())
    }

    fn answer(&mut self, Request { method, params, .. }: Request) -> std::result::Result<Value, Refusal> {
        let refused = |code, message: &str| Err(Refusal(code, message.to_owned()));
        let answer = || match (self.stage, method.as_str()) {
            (Stage::Starting, "initialize") => Ok(self.initialize(&params)),
            (Stage::Starting, _) => refused(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            (Stage::Running, "initialize") => refused(ErrorCode::InvalidRequest, "the server is already initialized"),
            (Stage::ShutDown, _) => refused(ErrorCode::InvalidRequest, "the server is shut down"),
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/hover") => Ok(hover::at(&self.session, &read(params)?).into()),
            (_, "textDocument/codeAction") => Ok(actions::at(&self.session, &read(params)?).into()),
            _ => refused(ErrorCode::MethodNotFound, "the server has no such method"),
        };
        panic::catch_unwind(AssertUnwindSafe(answer))
            .unwrap_or_else(|_| refused(ErrorCode::InternalError, "stopped by an internal error"))
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.stage = Stage::Running;
        self.watches_files =
            params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let folders = folders.chain([&params["rootUri"]]).filter_map(|uri| path_of(uri.as_str()?));
        self.session.change_folders(folders, []);
        json!({
            "serverInfo": {"name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": {"openClose": true, "change": 1, "save": true},
                "hoverProvider": true,
                "codeActionProvider": {"codeActionKinds": [actions::KIND]},
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
        })
    }

    fn take_in(&mut self, Notification { method, params }: Notification) -> Result<()> {
        if self.stage != Stage::Running {
            return Ok(());
        }
        if method == "initialized" && self.watches_files {
            let options = json!({"watchers": [{"globPattern": "**/*"}]});
            let registration = json!({"id": WATCHED_FILES, "method": WATCHED_FILES, "registerOptions": options});
            return transport::request("client/registerCapability", &json!({"registrations": [registration]}));
        }
        self.change(&method, params).or_else(|Refusal(_, cause)| {
            transport::notify("window/logMessage", &json!({"type": 2, "message": format!("{method}: {cause}")}))
        })
    }

    fn change(&mut self, method: &str, params: Value) -> std::result::Result<(), Refusal> {
        match method {
            "textDocument/didOpen" | "textDocument/didChange" => {
                let DocumentParams { text_document: document, mut content_changes } = read(params)?;
                if let Some(text) = content_changes.pop().map(|change| change.text).or(document.text) {
                    self.session.edit(document.uri, document.version, text);
                }
            }
            "textDocument/didClose" => self.session.close(&read::<DocumentParams>(params)?.text_document.uri),
            "textDocument/didSave" if self.watches_files => {
                self.session.changed_on_disk(&read::<DocumentParams>(params)?.text_document.uri);
            }
            // With no news of the disk, a save is the time to look at it again.
            "textDocument/didSave" | "workspace/didChangeConfiguration" => self.session.forget(),
            WATCHED_FILES => {
                let events = read::<WatchedFilesParams>(params)?.changes;
                events.iter().for_each(|event| self.session.changed_on_disk(&event.uri));
            }
            "workspace/didChangeWorkspaceFolders" => {
                let event = read::<FoldersParams>(params)?.event;
                let paths = |folders: Vec<protocol::Folder>| folders.into_iter().filter_map(|one| path_of(&one.uri));
                self.session.change_folders(paths(event.added), paths(event.removed));
            }
            _ => {}
        }
        Ok(())
    }

    fn publish(&mut self) -> Result<()> {
        if self.stage != Stage::Running || !self.session.refresh() {
            return Ok(());
        }
        let current = diagnostics::by_uri(&self.session);
        let cleared = self.published.keys().filter(|uri| !current.contains_key(*uri));
        let changed = current.iter().filter(|(uri, params)| self.published.get(*uri) != Some(params));
        let cleared = cleared.map(|uri| json!({"uri": uri, "diagnostics": []}));
        for params in cleared.chain(changed.map(|(_, params)| params.clone())) {
            transport::notify("textDocument/publishDiagnostics", &params)?;
        }
        self.published = current;
        Ok(())
    }
}

/// The cause is not passed on, since it may quote a document.
fn read<T: DeserializeOwned>(params: Value) -> std::result::Result<T, Refusal> {
    serde_json::from_value(params).map_err(|_| Refusal(ErrorCode::InvalidParams, "invalid parameters".to_owned()))
}
