//! The named types of a file and its imports, and which of them are subjects.

use compact_str::CompactString;
use foldhash::HashSet;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::fault::{FileFaults, Outcome};
use crate::error::Result;
use crate::finding::{advice, rules};
use crate::schema::equality::{Sameness, same};
use crate::schema::shared::{Mention, visit_mentions};
use crate::schema::{Dialect, Schema, SharedTypes};
use crate::source::{DeclarationKind, Source, Span};

pub(super) struct Definition {
    /// The declaration that it is, or is inside of, and its position among all of them.
    declaration: Source,
    pub(super) position: usize,
    node: u32,
    /// The one in force around it.
    namespace: CompactString,
    /// The positions of the files that define it. Zero is among them for a type that is not imported.
    pub(super) files: Vec<usize>,
    /// The full names that it mentions or defines.
    uses: Vec<CompactString>,
}

impl Definition {
    pub(super) fn source(&self) -> Source {
        match self.node {
            0 => self.declaration.clone(),
            node => {
                self.declaration.inner_declaration(self.declaration.node(node), &self.namespace)
            }
        }
    }

    fn is_own(&self) -> bool {
        self.files.contains(&0)
    }

    pub(super) fn is_error(&self) -> bool {
        self.declaration.node(self.node).get_str("type").is_some_and(|kind| kind == "error")
    }

    pub(super) fn span(&self) -> Span {
        let node = self.declaration.node(self.node);
        self.declaration.span(node.get("name").unwrap_or(node).range())
    }
}

#[derive(Default)]
pub(super) struct Definitions {
    /// By full name, in the order in which they are declared.
    pub(super) by_name: IndexMap<CompactString, Definition, RandomState>,
    /// The declarations of types that count, each with the position of its file.
    pub(super) declarations: Vec<(usize, Source)>,
    /// Those that a later, different one replaces.
    pub(super) replaced: Vec<Source>,
}

impl Definitions {
    pub(super) fn new(declarations: &[(usize, Source)], faults: &mut FileFaults) -> Result<Self> {
        let mut definitions = Self::default();
        let mut repeats = Vec::new();
        for (position, (file, declaration)) in declarations.iter().enumerate() {
            for (name, definition) in defined_in(declaration, position, *file) {
                if definitions.by_name.contains_key(&name) {
                    repeats.push((name, definition));
                } else {
                    definitions.by_name.insert(name, definition);
                }
            }
        }
        let mut dropped: HashSet<usize> = repeats
            .iter()
            .filter(|(_, repeat)| repeat.node == 0)
            .map(|(_, repeat)| repeat.position)
            .collect();
        let kept = |dropped: &HashSet<usize>| {
            let kept =
                declarations.iter().enumerate().filter(|(position, _)| !dropped.contains(position));
            kept.map(|(_, declaration)| declaration.clone()).collect::<Vec<_>>()
        };
        let firsts = SharedTypes::new(kept(&dropped).into_iter().map(|(_, source)| source));
        // One inside another declaration is left to the schema's parser.
        for (name, repeat) in repeats.into_iter().filter(|(_, repeat)| repeat.node == 0) {
            let is_pending = definitions.is_pending(&definitions.by_name[&name], &repeat);
            let first = &mut definitions.by_name[&name];
            if first.files.last() != repeat.files.last() {
                first.files.extend(&repeat.files);
            }
            if faults.is_full(Outcome::RefusedBy12) {
                continue;
            }
            let differs = !is_same(first, &repeat, &firsts)?;
            if !differs && !is_pending {
                continue;
            }
            let how = if differs { ", and differently" } else { "" };
            let message =
                format!("`{name}` is defined a second time{how}; Java 1.12 refuses the file");
            let action =
                format!("Remove or rename one of the two. The first is at {}.", first.span());
            faults.add_under(
                &rules::REDEFINITION,
                Outcome::RefusedBy12,
                repeat.span(),
                advice(message, action),
            );
            // Older compilers take the later one, and so released data has its shape.
            if differs && first.node == 0 {
                definitions.replaced.push(first.declaration.clone());
                dropped.insert(first.position);
                dropped.remove(&repeat.position);
                *first = Definition { files: std::mem::take(&mut first.files), ..repeat };
            }
        }
        definitions.declarations = kept(&dropped);
        definitions
            .declarations
            .retain(|(_, source)| source.declaration_kind() == Some(DeclarationKind::Type));
        Ok(definitions)
    }

    /// Java 1.12 takes a faithful repeat, unless the first still waits for a name, such as its own.
    fn is_pending(&self, first: &Definition, repeat: &Definition) -> bool {
        let mut used = first.uses.iter().filter_map(|name| self.by_name.get(name));
        first.node == 0
            && first.files.first() == repeat.files.first()
            && used.any(|used| used.position >= first.position && used.node == 0)
    }

    fn used_by(&self, user: usize) -> impl DoubleEndedIterator<Item = usize> {
        let used =
            self.by_name[user].uses.iter().filter_map(|name| self.by_name.get_index_of(name));
        used.filter(move |used| *used != user)
    }

    /// Each type that no other of the file's own uses. A file without types has those of its imports.
    pub(super) fn roots(&self) -> Vec<usize> {
        let has_own = self.by_name.values().any(Definition::is_own);
        let mut own = self.reached_from(0..self.by_name.len(), &mut HashSet::default());
        own.retain(|&position| self.by_name[position].is_own() || !has_own);
        let used: HashSet<usize> = own.iter().flat_map(|&user| self.used_by(user)).collect();
        let unused = own.iter().filter(|position| !used.contains(position));
        let mut reached = HashSet::default();
        // Types in a circle all have a user, and the one that is complete last stands for them.
        let candidates = unused.chain(own.iter().rev()).copied();
        candidates.filter(|&root| !self.reached_from([root], &mut reached).is_empty()).collect()
    }

    /// The types that these lead to and that are not yet in `seen`, each after those that it uses.
    pub(super) fn reached_from(
        &self,
        starts: impl IntoIterator<Item = usize>,
        seen: &mut HashSet<usize>,
    ) -> Vec<usize> {
        let mut complete = Vec::new();
        for start in starts {
            let mut pending = vec![(start, false)];
            while let Some((position, is_complete)) = pending.pop() {
                if is_complete {
                    complete.push(position);
                } else if seen.insert(position) {
                    pending.push((position, true));
                    pending.extend(self.used_by(position).rev().map(|used| (used, false)));
                }
            }
        }
        complete
    }
}

fn defined_in(
    declaration: &Source,
    position: usize,
    file: usize,
) -> Vec<(CompactString, Definition)> {
    let mut defined: Vec<(CompactString, Definition)> = Vec::new();
    // The definitions around the mention in hand, each with the offset of its end.
    let mut around: Vec<(usize, usize)> = Vec::new();
    visit_mentions(declaration, &mut |Mention { full_name, node, namespace, is_definition }| {
        if declaration.is_message_record(full_name) {
            return;
        }
        while around.pop_if(|(_, end)| *end <= node.range().start).is_some() {}
        if let Some((user, _)) = around.last() {
            let bare =
                node.as_str().filter(|written| written != full_name).map(CompactString::from);
            defined[*user].1.uses.extend(bare.into_iter().chain([full_name.into()]));
        }
        if is_definition {
            around.push((defined.len(), node.range().end));
            let definition = Definition {
                declaration: declaration.clone(),
                position,
                node: node.index,
                namespace: namespace.into(),
                files: vec![file],
                uses: Vec::new(),
            };
            defined.push((full_name.into(), definition));
        }
    });
    defined
}

/// As Java compares them, without docs and aliases.
fn is_same(first: &Definition, second: &Definition, shared: &SharedTypes) -> Result<bool> {
    let [first, second] = [first, second].map(Definition::source);
    if first.text() == second.text() {
        return Ok(true);
    }
    let parse = |source| Schema::with_faults(source, shared, Dialect::Avro12);
    Ok(same(parse(&first)?.root(), parse(&second)?.root(), Sameness::Java))
}
