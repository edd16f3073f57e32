//! The parser's place among the tokens: taking them, and getting past a fault.

use super::Reporter;
use super::lexer::{Lexed, Token, TokenKind};
use crate::limits;
use crate::source::words::clipped;

/// Why a part of the file was not parsed.
pub(super) enum Stop {
    /// A fault has been reported.
    Fault,
    /// At this offset.
    TooDeep(usize),
}

pub(super) type Parsed<T> = Result<T, Stop>;

pub(super) struct Tokens<'a, 'r, 'f> {
    lexed: Lexed<'a>,
    position: usize,
    /// Of the token at which the last fault was found.
    faulty_position: Option<usize>,
    depth: usize,
    pub(super) reporter: &'r mut Reporter<'f>,
}

impl<'a, 'r, 'f> Tokens<'a, 'r, 'f> {
    pub(super) fn new(lexed: Lexed<'a>, reporter: &'r mut Reporter<'f>) -> Self {
        Self { lexed, position: 0, faulty_position: None, depth: 0, reporter }
    }

    pub(super) fn peek(&self, ahead: usize) -> Token<'a> {
        self.lexed.tokens[(self.position + ahead).min(self.lexed.tokens.len() - 1)]
    }

    pub(super) fn previous(&self) -> Token<'a> {
        self.lexed.tokens[self.position.saturating_sub(1)]
    }

    pub(super) fn position(&self) -> usize {
        self.position
    }

    pub(super) fn is_at(&self, text: &str) -> bool {
        self.peek(0).text == text
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.peek(0).kind == TokenKind::End
    }

    pub(super) fn advance(&mut self) -> Token<'a> {
        let token = self.peek(0);
        self.position += usize::from(!self.is_at_end());
        token
    }

    pub(super) fn take(&mut self, text: &str) -> Option<Token<'a>> {
        self.is_at(text).then(|| self.advance())
    }

    /// The last doc comment directly before the next token.
    pub(super) fn doc(&self) -> Option<Token<'a>> {
        let docs = &self.lexed.docs;
        let (position, doc) =
            docs[..docs.partition_point(|(before, _)| *before <= self.position)].last()?;
        (*position == self.position).then_some(*doc)
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<Token<'a>> {
        self.take(text)
            .ok_or_else(|| self.unexpected(&format!("`{text}`"), &format!("Add `{text}`.")))
    }

    pub(super) fn expect_kind(
        &mut self,
        kind: TokenKind,
        what: &str,
        action: &str,
    ) -> Parsed<Token<'a>> {
        if self.peek(0).kind != kind {
            return Err(self.unexpected(what, action));
        }
        Ok(self.advance())
    }

    /// At the end of a line or a block, parsing goes on as if it were there.
    pub(super) fn semicolon(&mut self) -> Parsed<()> {
        let previous = self.previous();
        if self.take(";").is_some() {
            return Ok(());
        }
        let stop = self.unexpected("`;`", &format!("Add `;` after `{}`.", shown(previous)));
        if self.is_at("}") || self.starts_a_line() { Ok(()) } else { Err(stop) }
    }

    pub(super) fn starts_a_line(&self) -> bool {
        let between = self.previous().range().end..self.peek(0).range().start;
        self.reporter.file.text().get(between).is_some_and(|text| text.contains(['\n', '\r']))
    }

    /// Reports that `expected` does not come next. One token gets one fault.
    pub(super) fn unexpected(&mut self, expected: &str, action: &str) -> Stop {
        let token = self.peek(0);
        let place = if self.position == 0 {
            String::new()
        } else {
            format!(" after `{}`", shown(self.previous()))
        };
        let found = if self.is_at_end() {
            "the file ends".into()
        } else {
            format!("found `{}`", shown(token))
        };
        self.fault_here(format!("expected {expected}{place}, but {found}"), action)
    }

    pub(super) fn fault_here(&mut self, message: impl Into<String>, action: &str) -> Stop {
        if self.faulty_position.replace(self.position) != Some(self.position) {
            self.reporter.unreadable(self.peek(0).range(), message, action);
        }
        Stop::Fault
    }

    /// Items with commas between them, up to and with `closer`.
    pub(super) fn list<T>(
        &mut self,
        closer: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while self.take(closer).is_none() {
            items.push(item(self)?);
            if self.is_at(",") && self.peek(1).text == closer {
                self.fault_here("IDL allows no trailing comma", "Remove this comma.");
            }
            if self.take(",").is_none() && !self.is_at(closer) {
                let stop =
                    self.unexpected(&format!("`,` or `{closer}`"), "Add the one that is missing.");
                let is_next_item = matches!(self.peek(0).kind, TokenKind::Word | TokenKind::Text)
                    && [",", closer].contains(&self.peek(1).text);
                if !is_next_item {
                    return Err(stop);
                }
            }
        }
        Ok(items)
    }

    /// Parses something that may hold others of its kind.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == limits::IDL_DEPTH {
            return Err(Stop::TooDeep(self.peek(0).range().start));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// After a fault, goes past the field or declaration that began at `start`. A field ends with a
    /// `;`, and a declaration also with the `}` of its body.
    pub(super) fn skip_rest(&mut self, start: usize, is_declaration: bool) {
        let faulty = std::mem::replace(&mut self.position, start);
        let mut braces = 0_usize;
        while !self.is_at_end() {
            if self.is_at("}") && braces == 0 && self.position > start {
                break;
            }
            let token = self.advance();
            braces = (braces + usize::from(token.text == "{"))
                .saturating_sub(usize::from(token.text == "}"));
            let ends_body =
                is_declaration && token.text == "}" && !self.is_at("=") && !self.is_at(")");
            let is_end = (token.text == ";" && !is_declaration)
                || (braces == 0 && (token.text == ";" || ends_body));
            if is_end && self.position > faulty {
                break;
            }
        }
    }
}

fn shown(token: Token<'_>) -> String {
    clipped(&token.name(), 30)
}
