//! The answers about names: definitions, references, hover, renaming, completion and the outline.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use avrovet_core::{Completion, ConsumerStatus, Status, TypeMention};
use avrovet_project::Workspace;
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionTextEdit, DocumentSymbol, Hover, HoverContents,
    Location, MarkupContent, MarkupKind, SymbolKind, TextDocumentPositionParams, TextEdit,
    WorkspaceEdit,
};

use super::addresses::path_of;
use super::documents::Documents;
use super::text::Lines;

fn mention_at<'a>(
    documents: &'a Documents,
    place: &TextDocumentPositionParams,
) -> Option<(&'a Workspace, PathBuf, &'a TypeMention)> {
    let path = path_of(&place.text_document.uri)?;
    let workspace = documents.workspace(&path)?;
    let offset = documents.lines(&path).offset(place.position);
    let mention = workspace.mention_at(&path, offset)?;
    Some((workspace, path, mention))
}

pub(super) fn definition(
    documents: &Documents,
    place: &TextDocumentPositionParams,
) -> Option<Location> {
    let (workspace, path, mention) = mention_at(documents, place)?;
    let (home, definition) = workspace.definition(&path, mention)?;
    documents.location(home, &definition.name)
}

pub(super) fn references(
    documents: &Documents,
    place: &TextDocumentPositionParams,
    with_definition: bool,
) -> Option<Vec<Location>> {
    let (workspace, path, mention) = mention_at(documents, place)?;
    let found = workspace.references(&path, mention).into_iter();
    let wanted = found.filter(|(_, mention)| with_definition || mention.definition.is_none());
    wanted.map(|(path, mention)| documents.location(path, &mention.name)).collect()
}

/// As plain text, since a doc is the user's own and may look like Markdown.
pub(super) fn hover(documents: &Documents, place: &TextDocumentPositionParams) -> Option<Hover> {
    let path = path_of(&place.text_document.uri)?;
    let (workspace, lines) = (documents.workspace(&path)?, documents.lines(&path));
    let offset = lines.offset(place.position);
    let (value, bytes) = match workspace.field_at(&path, offset) {
        Some(field) => (who_reads(field.name, &workspace.consumers_of(&field)?), field.bytes),
        None => {
            let mention = workspace.mention_at(&path, offset)?;
            let (_, found) = workspace.definition(&path, mention)?;
            let definition = found.definition.as_ref()?;
            let doc = definition.doc.as_ref().map_or(String::new(), |doc| format!("\n\n{doc}"));
            (format!("{} {}{doc}", definition.keyword, found.full_name), mention.name.clone())
        }
    };
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value }),
        range: Some(lines.range(&bytes)),
    })
}

fn who_reads(field: &str, consumers: &[ConsumerStatus]) -> String {
    let line = |ConsumerStatus { name, reader, owner, status, .. }: &ConsumerStatus| {
        let owner = owner.as_ref().map_or(String::new(), |owner| format!(", owner {owner}"));
        let doubt =
            if *status == Status::Unchecked { ", perhaps: its schema is not known" } else { "" };
        format!("\n{name} ({reader}{owner}){doubt}")
    };
    match consumers {
        [] => format!("No declared consumer uses {field}, so it is free to remove."),
        _ => format!("{field} is read by:{}", consumers.iter().map(line).collect::<String>()),
    }
}

/// The error is for the user to read.
pub(super) fn rename(
    documents: &Documents,
    place: &TextDocumentPositionParams,
    new_name: &str,
) -> Result<Option<WorkspaceEdit>, String> {
    let Some(path) = path_of(&place.text_document.uri) else { return Ok(None) };
    let Some(workspace) = documents.workspace(&path) else { return Ok(None) };
    let offset = documents.lines(&path).offset(place.position);
    let mut by_file: BTreeMap<PathBuf, Vec<TextEdit>> = BTreeMap::new();
    for (file, bytes, text) in
        workspace.rename(&path, offset, new_name).map_err(|error| error.to_string())?
    {
        let edit = TextEdit::new(documents.lines(&file).range(&bytes), text);
        by_file.entry(file).or_default().push(edit);
    }
    let by_address = by_file.into_iter().map(|(file, edits)| Some((documents.uri(&file)?, edits)));
    Ok(by_address.collect::<Option<_>>().map(WorkspaceEdit::new))
}

pub(super) fn completion(
    documents: &Documents,
    place: &TextDocumentPositionParams,
) -> Option<Vec<CompletionItem>> {
    let path = path_of(&place.text_document.uri)?;
    let lines = documents.lines(&path);
    let before = lines.before(place.position);
    let completion = Completion::after(&path.to_string_lossy(), before);
    let range = lines.range(&completion.begun);
    let item = |word: &str, kind| CompletionItem {
        label: word.into(),
        kind: Some(kind),
        text_edit: Some(CompletionTextEdit::Edit(TextEdit::new(
            range,
            if completion.needs_quotes { format!("\"{word}\"") } else { word.into() },
        ))),
        ..CompletionItem::default()
    };
    let mut items: Vec<_> =
        completion.words.iter().map(|word| item(word, CompletionItemKind::KEYWORD)).collect();
    if let Some(workspace) = documents.workspace(&path).filter(|_| completion.takes_type_names) {
        // A type is mostly sought by its short name.
        let is_qualified = before[completion.begun.clone()].contains('.');
        items.extend(workspace.type_names(&path).into_iter().map(|name| {
            CompletionItem {
                filter_text: (!is_qualified)
                    .then(|| format!("{} {name}", name.rsplit('.').next().unwrap_or(name))),
                ..item(name, CompletionItemKind::STRUCT)
            }
        }));
    }
    Some(items)
}

pub(super) fn outline(documents: &Documents, path: &Path) -> Option<Vec<DocumentSymbol>> {
    let lines = documents.lines(path);
    let mentions = documents.workspace(path)?.mentions(path);
    Some(mentions.iter().filter_map(|mention| symbol_of(&lines, mention)).collect())
}

fn symbol_of(lines: &Lines<'_>, mention: &TypeMention) -> Option<DocumentSymbol> {
    #[expect(deprecated, reason = "the struct has no constructor")]
    let symbol = |name: &str, kind, bytes| DocumentSymbol {
        // Clients refuse an empty name.
        name: if name.trim().is_empty() { "?".into() } else { name.into() },
        detail: None,
        kind,
        tags: None,
        deprecated: None,
        range: lines.range(bytes),
        selection_range: lines.range(bytes),
        children: None,
    };
    let definition = mention.definition.as_ref()?;
    let (kind, member_kind) = match &*definition.keyword {
        "enum" => (SymbolKind::ENUM, SymbolKind::ENUM_MEMBER),
        _ => (SymbolKind::STRUCT, SymbolKind::FIELD),
    };
    let all = || definition.members.iter().map(|(_, bytes)| bytes).chain([&mention.name]);
    let whole = all().map(|bytes| bytes.start).min()?..all().map(|bytes| bytes.end).max()?;
    Some(DocumentSymbol {
        detail: Some(format!("{} {}", definition.keyword, mention.full_name)),
        range: lines.range(&whole),
        children: Some(
            definition
                .members
                .iter()
                .map(|(name, bytes)| symbol(name, member_kind, bytes))
                .collect(),
        ),
        ..symbol(mention.full_name.rsplit('.').next()?, kind, &mention.name)
    })
}
