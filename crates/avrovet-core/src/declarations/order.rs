//! Names that are defined, but not where one of Java's compilers needs them to be.

use foldhash::{HashMap, HashSet};

use super::definitions::{Definition, Definitions};
use super::fault::{FileFaults, Outcome};
use super::imports::Gathered;
use super::outline::ImportKind;
use crate::finding::{advice, rules};
use crate::schema::shared::visit_mentions;
use crate::source::{DeclarationKind, JsonKind, Node, Source};

pub(super) fn check(gathered: &mut Gathered, definitions: &Definitions) {
    let imported = gathered.files.iter().skip(1);
    let mut protocol_ends: Vec<usize> = imported.filter_map(|file| file.protocol_end).collect();
    protocol_ends.sort_unstable();
    let declarations = std::mem::take(&mut gathered.declarations);
    let mut checker = Checker { gathered, protocol_ends, visible: HashMap::default() };
    for (position, (file, declaration)) in declarations.iter().enumerate() {
        let mut forward = HashSet::default();
        visit_mentions(declaration, &mut |mention| {
            if let Some(definition) =
                definitions.by_name.get(mention.full_name).filter(|_| !mention.is_definition)
            {
                if definition.position > position {
                    forward.insert(mention.node.index);
                }
                checker.check(
                    &Use {
                        name: mention.full_name,
                        node: mention.node,
                        declaration,
                        position,
                        file: *file,
                    },
                    definition,
                );
            }
        });
        if forward.len() > 1 && checker.gathered.files[*file].kind == ImportKind::Idl {
            check_unions(declaration, &forward, &mut checker.gathered.faults);
        }
    }
    gathered.declarations = declarations;
}

/// To 1.11, all names that are not yet defined are one type. `forward` has their nodes.
fn check_unions(declaration: &Source, forward: &HashSet<u32>, faults: &mut FileFaults) {
    let nodes = declaration.json().map_or(0, |json| json.len() as u32);
    let unions =
        (0..nodes).map(|index| declaration.node(index)).filter(|node| node.is(JsonKind::Array));
    for second in unions
        .filter_map(|union| union.items().filter(|branch| forward.contains(&branch.index)).nth(1))
    {
        let message = "the IDL compiler of Java Avro 1.11 takes no union with two types that are defined later; that of 1.12 does";
        faults.add(
            Outcome::RefusedBy11,
            declaration.span(second.range()),
            advice(message, "Move this type's definition above its use."),
        );
    }
}

/// A name in the declaration at `position`, of the file at `file`.
struct Use<'a> {
    name: &'a str,
    node: Node<'a>,
    declaration: &'a Source,
    position: usize,
    file: usize,
}

struct Checker<'a> {
    gathered: &'a mut Gathered,
    protocol_ends: Vec<usize>,
    /// For a file, itself and all that it imports, directly or not.
    visible: HashMap<usize, HashSet<usize>>,
}

impl Checker<'_> {
    fn check(&mut self, used: &Use<'_>, definition: &Definition) {
        let name = used.name;
        let kind = self.gathered.files[used.file].kind;
        let is_message = used.declaration.declaration_kind() == Some(DeclarationKind::Message);
        let is_later = definition.position > used.position;
        // At the end of each protocol that it imports, 1.12 resolves every type that it has met.
        let next_end =
            self.protocol_ends.get(self.protocol_ends.partition_point(|end| *end <= used.position));
        let is_too_late = !is_message && next_end.is_some_and(|end| definition.position >= *end);
        let is_unseen = kind != ImportKind::Schema
            && used.file > 0
            && !definition.files.iter().any(|file| self.sees(used.file, *file));
        let (outcome, message, action) = match (is_unseen, is_too_late) {
            (true, _) => (
                if is_too_late || kind == ImportKind::Protocol {
                    Outcome::Refused
                } else {
                    Outcome::RefusedBy11
                },
                format!("`{name}` is defined in a file that this one does not import"),
                format!("Import {} here.", definition.span().source.name()),
            ),
            (false, true) => (
                Outcome::RefusedBy12,
                format!(
                    "Java Avro 1.12 refuses `{name}` here, because a protocol is imported between this use and its definition"
                ),
                "Put all imports first, each before the files that need it.".into(),
            ),
            _ if is_later && kind != ImportKind::Idl => (
                Outcome::RefusedBy11,
                format!(
                    "`{name}` is used before its definition, which Java Avro 1.11 takes only in IDL"
                ),
                "Define or import it first.".into(),
            ),
            _ if is_message
                && kind == ImportKind::Protocol
                && is_thrown(used)
                && !definition.is_error() =>
            {
                (
                    Outcome::Refused,
                    format!("`{name}` is no error, so a message cannot throw it"),
                    "Give its definition `\"type\": \"error\"`.".into(),
                )
            }
            _ => return,
        };
        let rule = if outcome == Outcome::Refused {
            &rules::UNREADABLE_SCHEMA
        } else {
            &rules::COMPILERS_DIFFER
        };
        self.gathered.faults.add_under(
            rule,
            outcome,
            used.declaration.span(used.node.range()),
            advice(message, action),
        );
    }

    fn sees(&mut self, file: usize, other: usize) -> bool {
        let files = &self.gathered.files;
        let visible = || {
            let mut visible = HashSet::default();
            let mut pending = vec![file];
            while let Some(next) = pending.pop() {
                if visible.insert(next) {
                    pending.extend(files[next].imports.iter().map(|(_, imported)| *imported));
                }
            }
            visible
        };
        file == other || self.visible.entry(file).or_insert_with(visible).contains(&other)
    }
}

/// Errors are the last field of a message's record.
fn is_thrown(used: &Use<'_>) -> bool {
    let errors = used.declaration.node(0).get("fields").and_then(|fields| fields.items().last());
    errors.is_some_and(|errors| errors.index < used.node.index)
}
