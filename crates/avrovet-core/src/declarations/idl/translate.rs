//! From the tree of an IDL file to the JSON of each of its declarations.

use std::ops::Range;
use std::sync::Arc;

use super::annotations::{Annotations, Owner};
use super::lexer::Token;
use super::tree::{Body, Content, Field, Fields, File, Form, Header, Item, Message, Type, Value};
use super::{Outcome, Reporter, doc};
use crate::declarations::outline::{Entry, Outline};
use crate::finding::{advice, rules};
use crate::limits;
use crate::schema::{Kind, Logical, messages, name};
use crate::source::syntax::IDL_LOGICAL_TYPES;
use crate::source::{DeclarationKind, DeclarationWriter, Json, LimitPassed, Source, quote};

/// Java 1.12 gives no type or protocol one of these names. The last is misspelt there.
const RESERVED_NAMES: [&str; 5] = ["date", "time_ms", "timestamp_ms", "uuid", "localtimestamp_ms"];

pub(super) fn outline(
    file: &File<'_>,
    reporter: Reporter<'_>,
    room: &mut usize,
) -> Result<Outline, LimitPassed> {
    let namespace = file.namespace.map(Token::name).unwrap_or_default();
    let mut translator =
        Translator { reporter, out: DeclarationWriter::default(), namespace, room: *room };
    let mut outline = Outline::default();
    if let Some(header) = &file.protocol {
        let annotations =
            Annotations::new(&header.annotations, Owner::Protocol, &mut translator.reporter);
        translator.namespace = translator.names(header, &annotations).0;
        outline.protocol = Some(header.name.range());
    }
    if let Some(main) = &file.main {
        translator.ty(main, None);
        outline.main = Some(translator.finish(DeclarationKind::Type)?);
    }
    for item in &file.items {
        outline.entries.push(match item {
            Item::Import(kind, path) => {
                Entry::Import(*kind, path.as_str().unwrap_or_default(), path.range.clone())
            }
            Item::Named(header, body) => {
                translator.named(header, body);
                Entry::Type(translator.finish(DeclarationKind::Type)?)
            }
            Item::Message(message) => {
                translator.message(message);
                Entry::Message(translator.finish(DeclarationKind::Message)?)
            }
        });
    }
    *room = translator.room;
    Ok(outline)
}

struct Translator<'a> {
    reporter: Reporter<'a>,
    out: DeclarationWriter,
    /// The one in force.
    namespace: String,
    room: usize,
}

impl Translator<'_> {
    /// A type is written out again for each name that follows it, so a short text can swell.
    fn is_out_of_room(&self) -> bool {
        self.out.json().len() > self.room
    }

    fn finish(&mut self, kind: DeclarationKind) -> Result<Source, LimitPassed> {
        let limit = || {
            LimitPassed::new(
                limits::IDL_JSON_BYTES >> 20,
                "MiB of JSON from one IDL file and its imports",
            )
        };
        self.room = self.room.checked_sub(self.out.json().len()).ok_or_else(limit)?;
        // Every name is written in full.
        Ok(std::mem::take(&mut self.out).finish(self.reporter.file, kind, ""))
    }

    fn member(&mut self, key: &str, text: &str, range: Range<usize>) {
        self.out.push(&format!(",\"{key}\":"));
        self.out.push_from(&quote(text), range);
    }

    fn doc(&mut self, comment: Option<Token<'_>>) {
        if let Some(comment) = comment {
            self.member("doc", &doc::text(comment.text), comment.range());
        }
    }

    fn comma_before(&mut self, position: usize) {
        if position > 0 {
            self.out.push(",");
        }
    }

    /// The namespace and the short name that a header declares.
    fn names(&mut self, header: &Header<'_>, annotations: &Annotations) -> (String, String) {
        let annotated =
            annotations.namespace.as_ref().and_then(|namespace| namespace.value.as_str());
        let full_name =
            name::qualify(&header.name.name(), annotated.as_deref().unwrap_or(&self.namespace));
        let (namespace, short_name) = name::split(&full_name);
        let is_primitive = Kind::from_word(short_name).is_some_and(Kind::is_primitive);
        // The schema's parser has its own word on a type that is simply called `int`.
        if RESERVED_NAMES.contains(&short_name)
            || (is_primitive && (!namespace.is_empty() || header.keyword.text == "protocol"))
        {
            let message = format!(
                "Java Avro 1.12 takes no declaration called `{short_name}`, not even between backticks"
            );
            let span = self.reporter.file.span(header.name.range());
            self.reporter.faults.add_under(
                &rules::ILLEGAL_NAME,
                Outcome::RefusedBy12,
                span,
                advice(message, "Choose another name."),
            );
        }
        (namespace.into(), short_name.into())
    }

    fn named(&mut self, header: &Header<'_>, body: &Body<'_>) {
        let (keyword, kind) = match body {
            Body::Record(_) => {
                (if header.keyword.text == "error" { "error" } else { "record" }, Kind::Record)
            }
            Body::Enum { .. } => ("enum", Kind::Enum),
            Body::Fixed(_) => ("fixed", Kind::Fixed),
        };
        let annotations =
            Annotations::new(&header.annotations, Owner::Named(kind), &mut self.reporter);
        let (namespace, short_name) = self.names(header, &annotations);
        self.out.push_from("{\"type\":", header.name.range());
        self.out.push_from(&quote(keyword), header.keyword.range());
        self.member("name", &short_name, header.name.range());
        if !namespace.is_empty() {
            let written =
                annotations.namespace.as_ref().map(|namespace| namespace.value.range.clone());
            self.member("namespace", &namespace, written.unwrap_or(header.name.range()));
        }
        self.doc(header.doc);
        match body {
            Body::Record(fields) => {
                let outer = std::mem::replace(&mut self.namespace, namespace);
                self.out.push(",\"fields\":");
                self.fields(fields, header.name.range());
                self.namespace = outer;
            }
            Body::Enum { symbols, braces, default } => {
                self.out.push(",\"symbols\":");
                self.out.push_from("[", braces.clone());
                for (position, symbol) in symbols.iter().enumerate() {
                    self.comma_before(position);
                    self.out.push_from(&quote(&symbol.name()), symbol.range());
                }
                self.out.push("]");
                if let Some(default) = default {
                    self.member("default", &default.name(), default.range());
                }
            }
            Body::Fixed(size) => {
                self.out.push(",\"size\":");
                self.value(size);
            }
        }
        self.close_type(&annotations, kind, 0);
    }

    fn fields(&mut self, groups: &[Fields<'_>], range: Range<usize>) {
        self.out.push_from("[", range);
        let fields =
            groups.iter().flat_map(|group| group.names.iter().map(move |field| (group, field)));
        for (position, (group, field)) in fields.enumerate() {
            if self.is_out_of_room() {
                break;
            }
            self.comma_before(position);
            self.field(group, field);
        }
        self.out.push("]");
    }

    fn field(&mut self, group: &Fields<'_>, field: &Field<'_>) {
        let default = field.default.as_deref();
        self.out.push_from("{\"name\":", field.name.range());
        self.out.push_from(&quote(&field.name.name()), field.name.range());
        self.out.push(",\"type\":");
        self.ty(&group.ty, default);
        self.doc(field.doc.or(group.doc));
        if let Some(default) = default {
            // In JSON, Java turns such a text into a number.
            if matches!(
                (group.ty.word.text, group.ty.question_mark, &default.content),
                ("float" | "double", None, Content::Text(_))
            ) {
                self.reporter.add(
                    Outcome::Refused,
                    default.range.clone(),
                    "this default is text, not a number",
                    "Remove the quotes.",
                );
            }
            self.out.push(",\"default\":");
            self.value(default);
        }
        let annotations = Annotations::new(&field.annotations, Owner::Field, &mut self.reporter);
        self.annotations(&annotations);
        self.out.push("}");
    }

    /// In `string?`, `null` comes first unless the field has another default.
    fn ty(&mut self, ty: &Type<'_>, default: Option<&Value>) {
        let Some(mark) = ty.question_mark else { return self.plain_type(ty) };
        self.out.push_from("[", ty.range.start..mark + 1);
        if default.is_none_or(|default| default.json() == Some("null")) {
            self.out.push_from("\"null\",", mark..mark + 1);
            self.plain_type(ty);
        } else {
            self.plain_type(ty);
            self.out.push(",");
            self.out.push_from("\"null\"", mark..mark + 1);
        }
        self.out.push("]");
    }

    fn plain_type(&mut self, ty: &Type<'_>) {
        if let (Form::Reference, Some(first)) = (&ty.form, ty.annotations.first()) {
            let action =
                "Put it between the type and the field's name, or on the type's own declaration.";
            self.reporter.unreadable(
                first.range.clone(),
                "an annotation cannot stand on the name of a type",
                action,
            );
            return self.reference(ty.word);
        }
        let mut annotations = Annotations::new(&ty.annotations, Owner::Type, &mut self.reporter);
        let implied =
            |name: &str| Value { range: ty.word.range(), content: Content::Text(quote(name)) };
        let mut word = ty.word.text;
        match &ty.form {
            Form::Reference => return self.reference(ty.word),
            // Java keeps no annotation of a union.
            Form::Union(branches) => {
                self.out.push_from("[", ty.range.clone());
                for (position, branch) in branches.iter().enumerate() {
                    self.comma_before(position);
                    self.ty(branch, None);
                }
                return self.out.push("]");
            }
            Form::Decimal(figures) => {
                self.check_decimal(figures, ty.range.clone());
                word = "bytes";
                let [precision, scale] = (**figures).clone();
                for (name, value) in [
                    ("scale", scale),
                    ("precision", precision),
                    ("logicalType", implied("decimal")),
                ] {
                    annotations.imply(name, value, &mut self.reporter);
                }
            }
            Form::Keyword
                if let Some((_, base, logical)) =
                    IDL_LOGICAL_TYPES.iter().find(|(keyword, ..)| *keyword == word) =>
            {
                word = base;
                annotations.imply("logicalType", implied(logical), &mut self.reporter);
            }
            Form::Keyword if annotations.members.is_empty() => {
                return self.out.push_from(&quote(word), ty.range.clone());
            }
            Form::Keyword | Form::Collection(_) => {}
        }
        let start = self.out.json().len();
        self.out.push_from("{\"type\":", ty.range.clone());
        self.out.push_from(&quote(word), ty.word.range());
        if let Form::Collection(item) = &ty.form {
            self.out.push(if word == "array" { ",\"items\":" } else { ",\"values\":" });
            self.ty(item, None);
        }
        self.close_type(&annotations, Kind::from_word(word).unwrap_or(Kind::Broken), start);
    }

    fn reference(&mut self, word: Token<'_>) {
        if !self.is_out_of_room() {
            self.out.push_from(&quote(&name::qualify(&word.name(), &self.namespace)), word.range());
        }
    }

    fn check_decimal(&mut self, figures: &[Value; 2], range: Range<usize>) {
        let [precision, scale] =
            figures.each_ref().map(|figure| figure.json()?.parse::<i32>().ok());
        if !precision
            .zip(scale)
            .is_some_and(|(precision, scale)| precision > 0 && (0..=precision).contains(&scale))
        {
            let message =
                "a decimal needs a precision above 0, and a scale from 0 up to that precision";
            self.reporter.add(
                Outcome::Refused,
                range,
                message,
                "Write it like `decimal(9, 2)`, for 9 digits of which 2 follow the point.",
            );
        }
    }

    /// Ends the object of a type, which starts at this offset of the JSON.
    fn close_type(&mut self, annotations: &Annotations, kind: Kind, start: usize) {
        self.annotations(annotations);
        // Java completes a decimal that it understands.
        if let Some(precision) = annotations.members.get("precision")
            && !annotations.members.contains_key("scale")
            && matches!(kind, Kind::Bytes | Kind::Fixed)
            && is_decimal(format!("{}}}", &self.out.json()[start..]), kind)
        {
            self.out.push_from(",\"scale\":0", precision.range.clone());
        }
        self.out.push("}");
    }

    fn annotations(&mut self, annotations: &Annotations) {
        for annotation in annotations.members.values() {
            self.out.push(",");
            self.out.push_from(&(quote(&annotation.name) + ":"), annotation.range.clone());
            self.value(&annotation.value);
        }
    }

    fn value(&mut self, value: &Value) {
        let (parts, [open, close]) = match &value.content {
            Content::Text(json) | Content::Scalar(json) => {
                return self.out.push_from(json, value.range.clone());
            }
            Content::Array(items) => (items, ["[", "]"]),
            Content::Object(members) => (members, ["{", "}"]),
        };
        self.out.push_from(open, value.range.clone());
        for (position, part) in parts.iter().enumerate() {
            if open == "{" && position % 2 == 1 {
                self.out.push(":");
            } else {
                self.comma_before(position);
            }
            self.value(part);
        }
        self.out.push(close);
    }

    fn message(&mut self, message: &Message<'_>) {
        let Message { header, result, parameters, one_way, errors } = message;
        let annotations = Annotations::new(&header.annotations, Owner::Message, &mut self.reporter);
        if let (Some(Type { form: Form::Reference, .. }), Some(first)) =
            (result, annotations.members.values().next())
        {
            let problem = "Java Avro 1.12 takes no annotation on a message that returns a named type; 1.11 does";
            self.reporter.add(Outcome::RefusedBy12, first.range.clone(), problem, "Remove it.");
        }
        let has_result = result.as_ref().is_some_and(|result| result.word.text != "null");
        if let Some(one_way) = one_way.filter(|_| has_result) {
            self.reporter.add(
                Outcome::Refused,
                one_way.range(),
                "a one-way message cannot return a value",
                "Make it `void`, or remove `oneway`.",
            );
        }
        let name = header.name.range();
        messages::write_start(&mut self.out, &header.name.name(), name.clone());
        self.fields(parameters, name.clone());
        messages::write_after_parameters(&mut self.out, name.clone());
        match result {
            Some(result) => self.ty(result, None),
            None => self.out.push_from("\"null\"", header.keyword.range()),
        }
        let thrown = errors
            .first()
            .zip(errors.last())
            .map(|(first, last)| first.range().start..last.range().end);
        messages::write_after_response(&mut self.out, thrown.unwrap_or(name));
        for error in errors {
            self.out.push(",");
            self.reference(*error);
        }
        messages::write_after_errors(&mut self.out, one_way.map(Token::range));
        self.doc(header.doc);
        self.out.push("}");
    }
}

fn is_decimal(json: String, kind: Kind) -> bool {
    Json::parse(Arc::new(json)).is_ok_and(|json| {
        let size = json.root().get("size").and_then(|size| usize::try_from(size.as_i64()?).ok());
        matches!(
            Logical::read(json.root(), kind, size.unwrap_or(0)),
            Some(Ok(Logical::Decimal { .. }))
        )
    })
}
