//! `lsp`: the Language Server Protocol, on standard input and output.

mod addresses;
mod diagnostics;
mod documents;
mod features;
mod plans;
mod text;
mod transport;

use std::collections::BTreeSet;
use std::path::PathBuf;

use avrovet_project::Workspace;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidChangeWatchedFilesParams,
    DidOpenTextDocumentParams, DocumentSymbolParams, PublishDiagnosticsParams, ReferenceParams,
};
use serde_json::{Value, from_value, json, to_value};

use crate::failure::{Failure, Result};
use crate::output::Status;
use addresses::{Spellings, path_of};
use diagnostics::Board;
use documents::Documents;
use text::Encoding;

/// Files that another's edit concerns are checked so many at a time, so that typing is not kept waiting.
const BATCH: usize = 100;

fn broken(error: impl std::fmt::Display) -> Failure {
    Failure::Io(format!("the connection to the editor is broken: {error}"))
}

/// `baseline` counts unless the client's settings name one.
pub(crate) fn serve(baseline: Option<String>) -> Result<Status> {
    let (connection, writer) = transport::stdio();
    let (id, parameters) = connection.initialize_start().map_err(broken)?;
    let client = &parameters["capabilities"];
    let offered: Vec<_> =
        from_value(client["general"]["positionEncodings"].clone()).unwrap_or_default();
    let (encoding, encoding_name) = Encoding::chosen(&offered);
    let answer = json!({
        "serverInfo": {"name": "avrovet", "version": env!("CARGO_PKG_VERSION")},
        "capabilities": {
            "positionEncoding": encoding_name,
            "textDocumentSync": {"openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL, "save": true},
            "codeActionProvider": {"codeActionKinds": ["quickfix"]},
            "completionProvider": {"triggerCharacters": ["\"", "@"]},
            "definitionProvider": true,
            "referencesProvider": true,
            "hoverProvider": true,
            "renameProvider": true,
            "documentSymbolProvider": true,
        },
    });
    connection.initialize_finish(id, answer).map_err(broken)?;
    let mut server = Server {
        documents: Documents::new(
            encoding,
            baseline_in(&parameters["initializationOptions"]).or(baseline.clone()),
        ),
        default_baseline: baseline,
        connection,
        spellings: Spellings::default(),
        board: Board::default(),
        edited: BTreeSet::new(),
        concerned: BTreeSet::new(),
    };
    if client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        server.watch_files()?;
    }
    let was_shut_down = server.run()?;
    drop(server);
    writer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map_err(broken)?;
    Ok(Status::failed_if(!was_shut_down))
}

/// Clients give their settings with the server's name around them, or without.
fn baseline_in(settings: &Value) -> Option<String> {
    let named = settings["avrovet"]["baseline"].as_str().or(settings["baseline"].as_str());
    named.filter(|revision| !revision.is_empty()).map(String::from)
}

struct Server {
    connection: Connection,
    documents: Documents,
    /// That of the command line.
    default_baseline: Option<String>,
    spellings: Spellings,
    board: Board,
    /// Files whose text the workspaces have yet to be told of.
    edited: BTreeSet<PathBuf>,
    /// Files whose diagnostics are out of date for another reason.
    concerned: BTreeSet<PathBuf>,
}

impl Server {
    /// Returns whether the client asked it to shut down.
    fn run(&mut self) -> Result<bool> {
        loop {
            // Keys that are waiting make this text's check needless.
            while self.connection.receiver.is_empty()
                && !(self.edited.is_empty() && self.concerned.is_empty())
            {
                if self.edited.is_empty() { self.check_concerned()? } else { self.check_edited()? }
            }
            match self.connection.receiver.recv() {
                Ok(Message::Request(request)) if request.method == "shutdown" => {
                    self.send(Response::new_ok(request.id, ()))?;
                    return self.await_exit().map(|()| true);
                }
                Ok(Message::Request(mut request)) => {
                    self.spellings.take_in(&mut request.params);
                    self.check_edited()?;
                    self.send(self.answer(request))?;
                }
                Ok(Message::Notification(mut notification)) if notification.method != "exit" => {
                    self.spellings.take_in(&mut notification.params);
                    // One that is not well formed has nobody to be refused to.
                    drop(self.take(notification));
                }
                Ok(Message::Response(_)) => {}
                Ok(Message::Notification(_)) | Err(_) => return Ok(false),
            }
        }
    }

    /// After `shutdown`, the protocol has a request refused and a notification dropped.
    fn await_exit(&self) -> Result<()> {
        for message in &self.connection.receiver {
            match message {
                Message::Request(Request { id, .. }) => {
                    let code = ErrorCode::InvalidRequest as i32;
                    self.send(Response::new_err(id, code, "avrovet has been shut down".into()))?;
                }
                Message::Notification(notification) if notification.method == "exit" => break,
                Message::Notification(_) | Message::Response(_) => {}
            }
        }
        Ok(())
    }

    fn send(&self, message: impl Into<Message>) -> Result<()> {
        let mut message = message.into();
        if let Message::Notification(Notification { params: content, .. })
        | Message::Response(Response { response_result: Ok(content), .. }) = &mut message
        {
            self.spellings.give_back(content);
        }
        self.connection.sender.send(message).map_err(broken)
    }

    fn watch_files(&self) -> Result<()> {
        let watchers =
            ["**/*.{avsc,avdl,avpr}", "**/avrovet.toml"].map(|glob| json!({"globPattern": glob}));
        let registration = json!({"id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": {"watchers": watchers}});
        self.send(Request::new(
            0.into(),
            "client/registerCapability".into(),
            json!({"registrations": [registration]}),
        ))
    }

    fn take(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        let uri = from_value(params["textDocument"]["uri"].clone()).ok();
        match (&*method, uri.as_ref().and_then(path_of)) {
            ("textDocument/didOpen", Some(path)) => {
                let document = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.documents.add(&path, document.uri, document.version, document.text);
                self.edited.insert(path);
            }
            ("textDocument/didChange", Some(path)) => {
                let change: DidChangeTextDocumentParams = from_value(params)?;
                self.documents.change(&path, change.text_document.version, change.content_changes);
                self.edited.insert(path);
            }
            ("textDocument/didClose", Some(path)) => {
                self.documents.open.remove(&path);
                self.edited.insert(path);
            }
            // Without a watcher, this is the moment to see what else has changed on the disk.
            ("textDocument/didSave", _) => self.reload(),
            ("workspace/didChangeWatchedFiles", _) => {
                let changes = from_value::<DidChangeWatchedFilesParams>(params)?.changes;
                let mut paths = changes.iter().filter_map(|change| path_of(&change.uri));
                if paths.any(|path| !self.documents.open.contains_key(&path)) {
                    self.reload();
                }
            }
            ("workspace/didChangeConfiguration", _) => {
                let settings = &params["settings"];
                let names_one =
                    settings["avrovet"].get("baseline").or(settings.get("baseline")).is_some();
                let baseline = baseline_in(settings).or(self.default_baseline.clone());
                if names_one && self.documents.set_baseline(baseline) {
                    self.reload();
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn reload(&mut self) {
        self.documents.reload();
        self.concerned.extend(self.board.origins().cloned());
        self.edited.extend(self.documents.open.keys().cloned());
    }

    fn check_edited(&mut self) -> Result<()> {
        let edited = std::mem::take(&mut self.edited);
        for path in &edited {
            if self.documents.workspace_mut(path).reload_if_stale() {
                self.concerned
                    .extend(self.documents.open.keys().chain(self.board.origins()).cloned());
            }
            self.concerned.extend(self.documents.sync(path));
        }
        for path in edited {
            self.concerned.remove(&path);
            if self.documents.open.contains_key(&path) {
                self.check(&[path])?;
            } else {
                let mut touched = self.board.post(&path, Vec::new());
                touched.insert(path);
                self.publish(touched)?;
            }
        }
        Ok(())
    }

    fn check_concerned(&mut self) -> Result<()> {
        let open = self.concerned.iter().find(|path| self.documents.open.contains_key(*path));
        let Some(first) = open.or(self.concerned.first()).cloned() else { return Ok(()) };
        let root = Workspace::root_of(&first);
        self.concerned.remove(&first);
        let others =
            self.concerned.extract_if(.., |path| Workspace::root_of(path) == root).take(BATCH);
        let batch: Vec<PathBuf> = [first].into_iter().chain(others).collect();
        self.check(&batch)
    }

    /// For files of one workspace.
    fn check(&mut self, paths: &[PathBuf]) -> Result<()> {
        let mut touched = BTreeSet::new();
        for (path, diagnosis) in
            paths.iter().zip(self.documents.workspace_mut(&paths[0]).diagnose(paths))
        {
            touched.extend(
                self.board.post(path, diagnostics::of_file(&self.documents, path, diagnosis)),
            );
            touched.extend(self.documents.open.contains_key(path).then(|| path.clone()));
        }
        self.publish(touched)
    }

    fn publish(&self, paths: BTreeSet<PathBuf>) -> Result<()> {
        for (path, uri) in paths.iter().filter_map(|path| Some((path, self.documents.uri(path)?))) {
            let diagnostics =
                self.board.of(path).into_iter().map(|shown| shown.diagnostic.clone()).collect();
            let version = self.documents.open.get(path).map(|document| document.version);
            let parameters = PublishDiagnosticsParams { uri, diagnostics, version };
            self.send(Notification::new("textDocument/publishDiagnostics".into(), parameters))?;
        }
        Ok(())
    }

    fn answer(&self, Request { id, method, params }: Request) -> Response {
        let documents = &self.documents;
        let answer = || match &*method {
            "textDocument/definition" => {
                to_value(features::definition(documents, &from_value(params)?)).map(Some)
            }
            "textDocument/hover" => {
                to_value(features::hover(documents, &from_value(params)?)).map(Some)
            }
            "textDocument/rename" => {
                let lsp_types::RenameParams { text_document_position: place, new_name, .. } =
                    from_value(params)?;
                let refusal = |problem| serde_json::Error::io(std::io::Error::other(problem));
                to_value(features::rename(documents, &place, &new_name).map_err(refusal)?).map(Some)
            }
            "textDocument/completion" => {
                to_value(features::completion(documents, &from_value(params)?)).map(Some)
            }
            "textDocument/references" => {
                let ReferenceParams { text_document_position: place, context, .. } =
                    from_value(params)?;
                to_value(features::references(documents, &place, context.include_declaration))
                    .map(Some)
            }
            "textDocument/documentSymbol" => {
                let path = path_of(&from_value::<DocumentSymbolParams>(params)?.text_document.uri);
                to_value(path.and_then(|path| features::outline(documents, &path))).map(Some)
            }
            "textDocument/codeAction" => to_value(self.actions(&from_value(params)?)).map(Some),
            _ => Ok(None),
        };
        match answer() {
            Ok(Some(result)) => Response::new_ok(id, result),
            Ok(None) => Response::new_err(
                id,
                ErrorCode::MethodNotFound as i32,
                format!("avrovet has no `{method}`"),
            ),
            Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, error.to_string()),
        }
    }

    /// The fixes for the lines that are asked about, or a plan if they have a blocker and no fix.
    fn actions(
        &self,
        CodeActionParams { text_document, range, .. }: &CodeActionParams,
    ) -> Vec<lsp_types::CodeAction> {
        let Some(path) = path_of(&text_document.uri) else { return Vec::new() };
        let mut near = self.board.of(&path);
        near.retain(|shown| {
            shown.diagnostic.range.start.line <= range.end.line
                && range.start.line <= shown.diagnostic.range.end.line
        });
        let mut actions: Vec<_> = near.iter().filter_map(|shown| shown.fix.clone()).collect();
        if actions.is_empty() {
            let report = near.iter().find_map(|shown| shown.blocked.as_deref());
            actions.extend(
                report.and_then(|report| plans::first_step(&self.documents, &path, report)),
            );
        }
        actions
    }
}
