//! The protocol's addresses, to and from paths.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{
    AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode,
};
use serde_json::Value;

/// Some editors leave brackets, spaces or other scripts unescaped, which makes no URI. They still know
/// a file only by their own spelling. This holds each such spelling, by the URI that it means.
#[derive(Default)]
pub(super) struct Spellings(HashMap<String, String>);

impl Spellings {
    /// Makes a URI of each address in the parameters of a client's message.
    pub(super) fn take_in(&mut self, parameters: &mut Value) {
        const ILLEGAL: &AsciiSet = &CONTROLS
            .add(b' ')
            .add(b'"')
            .add(b'<')
            .add(b'>')
            .add(b'[')
            .add(b'\\')
            .add(b']')
            .add(b'^')
            .add(b'`')
            .add(b'{')
            .add(b'|')
            .add(b'}');
        each_address(parameters, &mut |address| {
            if address.parse::<Uri>().is_err() {
                let uri = utf8_percent_encode(address, ILLEGAL).to_string();
                self.0.insert(uri.clone(), std::mem::replace(address, uri));
            }
        });
    }

    /// The reverse, for a message to the client.
    pub(super) fn give_back(&self, content: &mut Value) {
        if !self.0.is_empty() {
            each_address(content, &mut |address| {
                if let Some(spelling) = self.0.get(address) {
                    address.clone_from(spelling);
                }
            });
        }
    }
}

/// An address is the value of `uri`, or a key of an edit's `changes`.
fn each_address(json: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    let members = match json {
        Value::Object(members) => members,
        Value::Array(items) => {
            for item in items {
                each_address(item, visit);
            }
            return;
        }
        _ => return,
    };
    for (key, value) in members {
        match (key.as_str(), value) {
            ("uri", Value::String(address)) => visit(address),
            ("changes", Value::Object(edits)) => {
                for (mut address, edit) in std::mem::take(edits) {
                    visit(&mut address);
                    edits.insert(address, edit);
                }
            }
            (_, other) => each_address(other, visit),
        }
    }
}

/// `None` for a text that is no file, such as a new tab's.
pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.as_str().strip_prefix("file:")?).decode_utf8().ok()?;
    // Java writes one slash where others write three.
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", &*rest),
    };
    // Windows has `/c:/schemas` and shares. Elsewhere a host is this machine, as the editor calls it.
    let path = match host {
        _ if !cfg!(windows) => path.into(),
        "" | "localhost" => path.trim_start_matches('/').into(),
        drive if drive.ends_with(':') => format!("{drive}{path}"),
        server => format!("//{server}{path}"),
    };
    std::path::absolute(path).ok()
}

pub(super) fn uri_of(path: &Path) -> Option<Uri> {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    let name = avrovet_project::display_name(path);
    let name = utf8_percent_encode(&name, RESERVED).to_string();
    let start = if name.starts_with("//") { "file://" } else { "file:///" };
    format!("{start}{}", name.trim_start_matches('/')).parse().ok()
}
