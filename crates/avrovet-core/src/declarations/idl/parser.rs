//! IDL's grammar. After a fault it goes on with the next field or declaration.

use super::lexer::{Lexed, Token, TokenKind};
use super::tokens::{Parsed, Stop, Tokens};
use super::tree::{
    Annotation, Body, Content, Field, Fields, File, Form, Header, Item, Message, Type, Value,
};
use super::{Outcome, Reporter, literal};
use crate::declarations::outline::ImportKind;
use crate::error::{Error, Result};
use crate::limits;
use crate::schema::Kind;
use crate::source::LimitPassed;
use crate::source::syntax::{IDL_LOGICAL_TYPES, is_idl_keyword};

const DECLARATION: &str = "`record`, `error`, `enum`, `fixed` or `import`";

pub(super) fn parse<'a>(lexed: Lexed<'a>, reporter: &mut Reporter<'_>) -> Result<File<'a>> {
    let mut tokens = Tokens::new(lexed, reporter);
    let mut file = File::default();
    match tokens.file(&mut file) {
        Ok(()) | Err(Stop::Fault) => Ok(file),
        Err(Stop::TooDeep(at)) => {
            let limit = LimitPassed::new(limits::IDL_DEPTH, "levels of brackets in IDL");
            Err(Error::from(limit).at(reporter.file.span(at..at)))
        }
    }
}

impl<'a> Tokens<'a, '_, '_> {
    fn file(&mut self, file: &mut File<'a>) -> Parsed<()> {
        if self.reporter.file.text().is_empty() {
            return Err(self.fault_here(
                "there is no IDL here: the text is empty",
                "Check that the file was saved.",
            ));
        }
        if self.is_at("{") {
            return Err(self.fault_here(
                "this is JSON, not IDL",
                "Name the file `.avsc`, or `.avpr` for a protocol.",
            ));
        }
        let first = self.peek(0);
        if self.peek(self.annotations_ahead()).text == "protocol" {
            return self.protocol(file);
        }
        let action = "Put the types into `protocol Name { … }`, or compile with 1.12.";
        self.reporter.needs_12(first.range(), "a file without a protocol", action);
        if self.is_at("namespace") {
            file.namespace = self.statement(|tokens| tokens.name("a namespace"))?;
        }
        if self.is_at("schema") {
            file.main = self.statement(Self::ty)?;
        }
        while !self.is_at_end() && !self.reporter.faults.is_full(Outcome::Unreadable) {
            file.items.extend(self.recovering(true, |tokens| tokens.item(false))?);
        }
        Ok(())
    }

    /// How many of the next tokens belong to annotations. No value has a round bracket.
    fn annotations_ahead(&self) -> usize {
        let mut ahead = 0;
        while self.peek(ahead).text == "@" {
            while self.peek(ahead).text != ")" && self.peek(ahead).kind != TokenKind::End {
                ahead += 1;
            }
            ahead += 1;
        }
        ahead
    }

    /// A keyword, what `content` parses, and a `;`.
    fn statement<T>(&mut self, content: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.recovering(false, |tokens| {
            tokens.advance();
            let content = content(tokens)?;
            tokens.semicolon().map(|()| content)
        })
    }

    fn recovering<T>(
        &mut self,
        is_declaration: bool,
        parse: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<Option<T>> {
        let start = self.position();
        match parse(self) {
            Err(Stop::Fault) => {
                self.skip_rest(start, is_declaration);
                Ok(None)
            }
            parsed => parsed.map(Some),
        }
    }

    fn protocol(&mut self, file: &mut File<'a>) -> Parsed<()> {
        let doc = self.doc();
        let annotations = self.annotations()?;
        let keyword = self.expect("protocol")?;
        file.protocol = Some(Header {
            doc,
            annotations,
            keyword,
            name: self.declared_name("the protocol's name")?,
        });
        self.expect("{")?;
        while self.take("}").is_none() {
            if self.is_at_end() || self.reporter.faults.is_full(Outcome::Unreadable) {
                return Err(self.unexpected(
                    "the `}` that closes the protocol",
                    "Add it, and check that the file is not cut short.",
                ));
            }
            file.items.extend(self.recovering(true, |tokens| tokens.item(true))?);
        }
        if self.is_at_end() {
            return Ok(());
        }
        Err(self.fault_here(
            "there is more text after the end of the protocol",
            "Remove it, or look for a `}` that closes too early.",
        ))
    }

    fn item(&mut self, is_in_protocol: bool) -> Parsed<Item<'a>> {
        if self.is_at(";") {
            return Err(self.fault_here(
                "this `;` ends nothing",
                "Remove it. No `;` follows the `}` of a record or an enum.",
            ));
        }
        if self.is_at("import") && !(is_in_protocol && self.peek(2).text == "(") {
            return self.import();
        }
        let doc = self.doc();
        let annotations = self.annotations()?;
        // A keyword can also be the name of the type that a message returns.
        let could_be_message = is_in_protocol && self.peek(2).text == "(";
        let is_named = match self.peek(0).text {
            "record" | "error" | "enum" => !could_be_message,
            "fixed" => !could_be_message || self.peek(3).kind == TokenKind::Integer,
            _ => false,
        };
        if is_named {
            let keyword = self.advance();
            let name = self.declared_name(&format!("the name of the {}", keyword.text))?;
            let start = self.position();
            let body = match self.body(keyword) {
                // It still declares its name, so that no use of that is reported too.
                Err(Stop::Fault) => {
                    self.skip_rest(start, true);
                    Body::Record(Vec::new())
                }
                body => body?,
            };
            return Ok(Item::Named(Header { doc, annotations, keyword, name }, body));
        }
        let is_misspelt_keyword = self.peek(1).kind == TokenKind::Word && self.peek(2).text == "{";
        if is_in_protocol && !is_misspelt_keyword {
            return self.message(doc, annotations).map(|message| Item::Message(Box::new(message)));
        }
        let action = match self.peek(0).text {
            "namespace" | "schema" => {
                "`namespace` comes first in the file, and `schema` next. A protocol has neither."
            }
            "protocol" => {
                "A file has one protocol, and nothing outside it. Give it its namespace with `@namespace(\"…\")`."
            }
            _ => "Declare a type here, as in `record Order { long id; }`.",
        };
        Err(self.unexpected(DECLARATION, action))
    }

    fn import(&mut self) -> Parsed<Item<'a>> {
        self.advance();
        let kind = match self.peek(0).text {
            "idl" => ImportKind::Idl,
            "protocol" => ImportKind::Protocol,
            "schema" => ImportKind::Schema,
            _ => {
                return Err(self.unexpected(
                    "`idl`, `protocol` or `schema`",
                    "Write it like `import idl \"common.avdl\";`.",
                ));
            }
        };
        self.advance();
        let path = self.text("a path in double quotes")?;
        self.semicolon()?;
        Ok(Item::Import(kind, path))
    }

    fn body(&mut self, keyword: Token<'a>) -> Parsed<Body<'a>> {
        if keyword.text == "fixed" {
            self.expect("(")?;
            let size = self.small_integer("its size")?;
            self.expect(")")?;
            return self.semicolon().map(|()| Body::Fixed(size));
        }
        let start = self.expect("{")?.range().start;
        if keyword.text != "enum" {
            return self.record_body().map(Body::Record);
        }
        let symbols = self.list("}", |tokens| {
            if let Some(first) = tokens.annotations()?.first() {
                tokens.reporter.needs_12(
                    first.range.clone(),
                    "an annotation on a symbol",
                    "Remove it. Avro keeps none.",
                );
            }
            tokens.declared_name("a symbol")
        })?;
        let braces = start..self.previous().range().end;
        let default = if self.is_at("=") {
            self.statement(|tokens| tokens.declared_name("a symbol"))?
        } else {
            None
        };
        Ok(Body::Enum { symbols, braces, default })
    }

    fn record_body(&mut self) -> Parsed<Vec<Fields<'a>>> {
        let mut fields = Vec::new();
        while self.take("}").is_none() {
            let starts_declaration = matches!(self.peek(0).text, "record" | "error" | "enum")
                && self.peek(2).text == "{";
            if self.is_at_end()
                || starts_declaration
                || self.reporter.faults.is_full(Outcome::Unreadable)
            {
                self.unexpected(
                    "a field, or the `}` that closes the record",
                    "Add the `}`. In IDL, no type is declared inside another.",
                );
                break;
            }
            fields.extend(self.recovering(false, |tokens| {
                let mut fields = tokens.parameter()?;
                while tokens.take(",").is_some() {
                    fields.names.push(tokens.field()?);
                }
                tokens.semicolon().map(|()| fields)
            })?);
        }
        Ok(fields)
    }

    /// A type and one name.
    fn parameter(&mut self) -> Parsed<Fields<'a>> {
        Ok(Fields { doc: self.doc(), ty: self.ty()?, names: vec![self.field()?] })
    }

    fn field(&mut self) -> Parsed<Field<'a>> {
        let doc = self.doc();
        let annotations = self.annotations()?;
        let name = self.declared_name("the field's name")?;
        let default = self.take("=").map(|_| self.value()).transpose()?.map(Box::new);
        Ok(Field { doc, annotations, name, default })
    }

    fn message(
        &mut self,
        doc: Option<Token<'a>>,
        annotations: Vec<Annotation>,
    ) -> Parsed<Message<'a>> {
        let keyword = self.peek(0);
        let is_void = self.peek(1).text != "?" && self.take("void").is_some();
        let result = (!is_void).then(|| self.ty()).transpose()?;
        let name = self.declared_name("the name of a message")?;
        if self.take("(").is_none() {
            return Err(self.unexpected(
                "`(`",
                "A message has parameters in brackets. A field belongs inside a record.",
            ));
        }
        let parameters = self.list(")", Self::parameter)?;
        let one_way = self.take("oneway");
        let mut errors = Vec::new();
        if one_way.is_none() && self.take("throws").is_some() {
            errors.push(self.reference("the name of an error")?);
            while self.take(",").is_some() {
                errors.push(self.reference("the name of an error")?);
            }
        }
        self.semicolon()?;
        Ok(Message {
            header: Header { doc, annotations, keyword, name },
            result,
            parameters,
            one_way,
            errors,
        })
    }

    fn ty(&mut self) -> Parsed<Type<'a>> {
        let start = self.peek(0).range().start;
        let annotations = self.annotations()?;
        let word = self.peek(0);
        let form = self.form()?;
        let range = start..self.previous().range().end;
        if self.is_at("?") && matches!(form, Form::Collection(_) | Form::Union(_)) {
            self.fault_here(
                format!("`?` cannot follow `{}`", word.text),
                "Write a union with `null`, as in `union { null, array<int> }`.",
            );
        }
        let question_mark = self.take("?").map(|mark| mark.range().start);
        Ok(Type { annotations, word, form, range, question_mark })
    }

    fn form(&mut self) -> Parsed<Form<'a>> {
        let word = self.peek(0).text;
        match (word, self.peek(1).text) {
            ("array" | "map", "<") | ("union", "{") | ("decimal", "(") => {
                self.advance();
                self.advance();
                self.nested(|tokens| tokens.inside_brackets(word))
            }
            _ if Kind::from_word(word).is_some_and(Kind::is_primitive)
                || IDL_LOGICAL_TYPES.iter().any(|(keyword, ..)| *keyword == word) =>
            {
                self.advance();
                Ok(Form::Keyword)
            }
            _ => self.reference("a type").map(|_| Form::Reference),
        }
    }

    fn inside_brackets(&mut self, keyword: &str) -> Parsed<Form<'a>> {
        match keyword {
            "union" if self.is_at("}") => Err(self.unexpected("a type", "A union needs a branch.")),
            "union" => self.list("}", Self::ty).map(Form::Union),
            "decimal" => {
                let precision = self.small_integer("the precision")?;
                let scale = if self.take(",").is_some() {
                    self.small_integer("the scale")?
                } else {
                    self.reporter.needs_12(
                        precision.range.clone(),
                        "a decimal without a scale",
                        "Add `, 0`.",
                    );
                    Value { content: Content::Scalar("0".into()), ..precision.clone() }
                };
                self.expect(")").map(|_| Form::Decimal(Box::new([precision, scale])))
            }
            _ => {
                let item = self.ty()?;
                if keyword == "map" && self.is_at(",") {
                    return Err(self.fault_here(
                        "a map has only the type of its values, since its keys are strings",
                        "Write it like `map<long>`.",
                    ));
                }
                self.expect(">").map(|_| Form::Collection(Box::new(item)))
            }
        }
    }

    fn annotations(&mut self) -> Parsed<Vec<Annotation>> {
        let mut annotations = Vec::new();
        while let Some(at) = self.take("@") {
            let name = self.name("the name of an annotation")?;
            self.check_keywords(name, name.text.split(['.', '-']));
            self.expect("(")?;
            let value = self.value()?;
            let range = at.range().start..self.expect(")")?.range().end;
            annotations.push(Annotation { name: name.name(), value, range });
        }
        Ok(annotations)
    }

    fn value(&mut self) -> Parsed<Value> {
        let token = self.peek(0);
        let content = match (token.kind, token.text) {
            (TokenKind::Text, _) => return self.text("a value"),
            (TokenKind::Integer, _) => {
                Content::Scalar(literal::integer(self.advance(), self.reporter).to_string())
            }
            (TokenKind::Real, _) => Content::Scalar(literal::real(self.advance(), self.reporter)),
            (_, "null" | "true" | "false") => Content::Scalar(self.advance().text.into()),
            (_, "[") => {
                self.advance();
                Content::Array(self.nested(|tokens| tokens.list("]", Self::value))?)
            }
            (_, "{") => {
                self.advance();
                Content::Object(
                    self.nested(|tokens| tokens.list("}", Self::member))?
                        .into_iter()
                        .flatten()
                        .collect(),
                )
            }
            _ => {
                return Err(self.unexpected(
                    "a value",
                    "Write it as in JSON. Text, and an enum's symbol, go in double quotes.",
                ));
            }
        };
        Ok(Value { range: token.range().start..self.previous().range().end, content })
    }

    fn member(&mut self) -> Parsed<[Value; 2]> {
        let key = self.text("a key in double quotes")?;
        self.expect(":")?;
        Ok([key, self.value()?])
    }

    fn text(&mut self, what: &str) -> Parsed<Value> {
        let token = self.expect_kind(TokenKind::Text, what, "Use straight double quotes: \".")?;
        Ok(Value {
            range: token.range(),
            content: Content::Text(literal::text(token, self.reporter)),
        })
    }

    /// A size, a precision or a scale.
    fn small_integer(&mut self, what: &str) -> Parsed<Value> {
        let token = self.expect_kind(TokenKind::Integer, what, "Write a whole number.")?;
        if token.text.ends_with(['l', 'L']) {
            self.reporter.unreadable(
                token.range(),
                format!("{what} is no `long`"),
                "Remove the `L`.",
            );
        }
        let number = literal::integer(token, self.reporter);
        Ok(Value { range: token.range(), content: Content::Scalar(number.to_string()) })
    }

    fn name(&mut self, what: &str) -> Parsed<Token<'a>> {
        self.expect_kind(
            TokenKind::Word,
            what,
            "Write a name, without quotes, that starts with a letter or `_`.",
        )
    }

    fn declared_name(&mut self, what: &str) -> Parsed<Token<'a>> {
        let name = self.name(what)?;
        self.check_keywords(name, [name.text]);
        if name.text.contains(['.', '-']) {
            let action = "Use a plain name. A namespace goes in `@namespace(\"…\")`.";
            self.reporter.needs_12(
                name.range(),
                "a dot or a dash in a name that is declared",
                action,
            );
        }
        Ok(name)
    }

    fn reference(&mut self, what: &str) -> Parsed<Token<'a>> {
        let name = self.name(what)?;
        let (first, rest) = name.text.split_once('.').unwrap_or((name.text, ""));
        self.check_keywords(name, [first]);
        if rest.contains('`') {
            self.reporter.needs_12(
                name.range(),
                "backticks after a dot in a type's name",
                "Remove those.",
            );
        }
        Ok(name)
    }

    fn check_keywords(&mut self, name: Token<'a>, parts: impl IntoIterator<Item = &'a str>) {
        if let Some(keyword) = parts.into_iter().find(|part| is_idl_keyword(part)) {
            self.reporter.needs_12(
                name.range(),
                &format!("the keyword `{keyword}` as a name"),
                "Put it between backticks.",
            );
        }
    }
}
