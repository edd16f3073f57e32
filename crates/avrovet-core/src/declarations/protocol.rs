//! A protocol in JSON, as Java's `Protocol.parse` reads it.

use super::fault::{FileFaults, Outcome};
use super::outline::{Entry, Outline};
use crate::finding::{advice, rules};
use crate::schema::{messages, name};
use crate::source::{DeclarationKind, DeclarationWriter, JsonKind, Node, Source};

pub(super) fn is_protocol(root: Node<'_>) -> bool {
    root.get_str("protocol").is_some()
}

pub(super) fn outline(file: &Source, root: Node<'_>, faults: &mut FileFaults) -> Outline {
    let written = root.get_str("protocol").unwrap_or_default();
    let full_name = name::qualify(&written, &root.get_str("namespace").unwrap_or_default());
    let mut reader = Reader { file, namespace: name::split(&full_name).0, faults };
    let mut entries = Vec::new();
    for ty in
        reader.member_of_kind(root, "types", JsonKind::Array).into_iter().flat_map(Node::items)
    {
        if ty.is(JsonKind::Object) {
            entries.push(Entry::Type(copy_of(file, ty, reader.namespace)));
        } else {
            reader.refuse(
                ty,
                "each of a protocol's `types` is a definition".into(),
                "Write an object with a `type` and a `name`.",
            );
        }
    }
    for (name, message) in reader
        .member_of_kind(root, "messages", JsonKind::Object)
        .into_iter()
        .flat_map(Node::entries)
    {
        entries.push(Entry::Message(reader.message(name, message)));
    }
    Outline { protocol: root.get("protocol").map(Node::range), main: None, entries }
}

/// A type in a JSON file, as a declaration.
pub(super) fn copy_of(file: &Source, ty: Node<'_>, namespace: &str) -> Source {
    let mut out = DeclarationWriter::default();
    out.copy(ty);
    out.finish(file, DeclarationKind::Type, namespace)
}

struct Reader<'a> {
    file: &'a Source,
    namespace: &'a str,
    faults: &'a mut FileFaults,
}

impl Reader<'_> {
    fn refuse(&mut self, node: Node<'_>, message: String, action: &str) {
        let span = self.file.span(node.range());
        self.faults.add_under(
            &rules::MALFORMED_SCHEMA,
            Outcome::Refused,
            span,
            advice(message, action),
        );
    }

    fn member_of_kind<'n>(
        &mut self,
        object: Node<'n>,
        key: &str,
        kind: JsonKind,
    ) -> Option<Node<'n>> {
        let member = object.get(key)?;
        if member.is(kind) {
            return Some(member);
        }
        let example = match kind {
            JsonKind::Array => "[…]",
            JsonKind::Object => "{…}",
            _ => "true",
        };
        self.refuse(
            member,
            format!("`{key}` cannot be {}", member.excerpt()),
            &format!("Write it like `\"{key}\": {example}`."),
        );
        None
    }

    fn message(&mut self, name: Node<'_>, message: Node<'_>) -> Source {
        let shown = name.as_str().unwrap_or_default();
        let one_way = self
            .member_of_kind(message, "one-way", JsonKind::Boolean)
            .filter(|flag| flag.raw() == "true");
        let response = message.get("response");
        let errors = self.member_of_kind(message, "errors", JsonKind::Array);
        if message.get("request").is_none() {
            self.refuse(
                name,
                format!("the message `{shown}` has no `request`"),
                "Add `\"request\": []`.",
            );
        }
        if one_way.is_none() && response.is_none() {
            self.refuse(
                name,
                format!("the message `{shown}` has no `response`"),
                "Add one, such as `\"response\": \"null\"`.",
            );
        }
        let value = response.filter(|response| {
            response.get("type").unwrap_or(*response).as_str().as_deref() != Some("null")
        });
        if let Some(answer) = one_way.and(errors.or(value)) {
            self.refuse(
                answer,
                "a one-way message has no response and no errors".into(),
                "Remove this, or `one-way`.",
            );
        }

        let mut out = DeclarationWriter::default();
        messages::write_start(&mut out, &shown, name.range());
        match self.member_of_kind(message, "request", JsonKind::Array) {
            Some(request) => out.copy(request),
            None => out.push("[]"),
        }
        messages::write_after_parameters(&mut out, name.range());
        match response {
            Some(response) => out.copy(response),
            None => out.push("\"null\""),
        }
        messages::write_after_response(&mut out, errors.unwrap_or(name).range());
        for error in errors.into_iter().flat_map(Node::items) {
            if error.is(JsonKind::String) {
                out.push(",");
                out.copy(error);
            } else {
                self.refuse(
                    error,
                    "each of `errors` is the name of an error".into(),
                    "Define the error under `types`, and name it here.",
                );
            }
        }
        messages::write_after_errors(&mut out, one_way.map(Node::range));
        if let Some(doc) = message.get("doc") {
            out.push(",\"doc\":");
            out.copy(doc);
        }
        out.push("}");
        out.finish(self.file, DeclarationKind::Message, self.namespace)
    }
}
