//! What can only be settled once every name is bound.

use std::sync::Arc;

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};

use super::Parser;
use super::references::Repeat;
use crate::finding::{advice, rules};
use crate::limits;
use crate::schema::equality::{Sameness, same};
use crate::schema::graph::{FEW, Graph};
use crate::schema::{Fault, Kind, Parsers, Part, Schema, Type, TypeId};
use crate::source::LimitPassed;

impl Parser {
    pub(super) fn finish(mut self) -> Result<Schema, LimitPassed> {
        if !self.redirects.is_empty() {
            let Graph { fields, children, root, .. } = &mut self.graph;
            for id in
                fields.iter_mut().map(|field| &mut field.type_id).chain(children).chain([root])
            {
                *id = self.redirects.get(id).copied().unwrap_or(*id);
            }
        }
        let mut reachable = ReachableTypes {
            visits: vec![Visit::New; self.graph.types.len()],
            order: Vec::new(),
            is_recursive: false,
        };
        reachable.visit(Type::new(&self.graph, self.graph.root), 1)?;
        for &id in &reachable.order {
            if self.data(id).kind == Kind::Union {
                self.check_union(id);
            }
        }
        self.graph.reachable = reachable.order;
        self.graph.is_recursive = reachable.is_recursive;
        self.drop_faults_of_unused_types(&reachable.visits);
        for repeat in std::mem::take(&mut self.repeats) {
            self.check_repeat(&repeat);
        }
        self.check_fault_count()?;
        Ok(Schema { graph: Arc::new(self.graph), part: None })
    }

    /// A rival definition in another file is read only to be compared.
    fn drop_faults_of_unused_types(&mut self, visits: &[Visit]) {
        let Graph { faults, fields, sources, .. } = &mut self.graph;
        faults.retain(|fault| {
            let owner = match fault.part {
                Part::Root => return true,
                Part::Type(id) => id,
                Part::Field(id) => fields[id.0 as usize].record,
            };
            fault.span.source.is(sources[0].file()) || visits[owner.index()] != Visit::New
        });
    }

    fn check_union(&mut self, id: TypeId) {
        let union = Type::new(&self.graph, id);
        let mut kinds = [false; Kind::Broken as usize];
        let mut names = HashSet::default();
        let mut faults = Vec::new();
        for (position, branch) in union.branches().enumerate() {
            let is_repeat = match branch.kind() {
                Kind::Broken => false,
                kind if kind.is_named() => union.branches().len() > 1 && !names.insert(branch.id),
                kind => std::mem::replace(&mut kinds[kind as usize], true),
            };
            if branch.is(Kind::Union) {
                let advice = advice(
                    "a union cannot hold another union directly",
                    union.source().syntax().choose(
                        "List the inner branches in the outer union.",
                        "List the inner branches in the outer union. A type with `?` is a union too.",
                    ),
                );
                faults.push((position, &rules::NESTED_UNION, advice));
            } else if is_repeat {
                let action = match branch.kind() {
                    Kind::Array | Kind::Map => {
                        "Wrap each in a record of its own name, or merge them into one of a union."
                    }
                    _ if branch.logical().is_some() => {
                        "A logical type does not make a branch distinct. Remove one, or wrap it in a record."
                    }
                    _ => "Remove one of them.",
                };
                let advice =
                    advice(format!("the union has `{}` twice", branch.full_name()), action);
                faults.push((position, &rules::DUPLICATE_BRANCH, advice));
            }
        }
        let part = union.parent().map_or(Part::Root, |field| Part::Field(field.id));
        let nodes: Vec<_> =
            if faults.is_empty() { Vec::new() } else { union.node().items().collect() };
        let locate = |(position, rule, advice): (usize, _, _)| {
            Fault::new(rule, union.span_of(nodes[position]), part, advice)
        };
        let faults: Vec<Fault> = faults.into_iter().map(locate).collect();

        let records = || union.branches().filter(|branch| branch.is(Kind::Record));
        let is_inline = |record: &Type<'_>| {
            record.parent().map(|field| field.id) == union.parent().map(|field| field.id)
        };
        let rivals: Vec<TypeId> = match records().nth(1) {
            Some(_) => records().filter(is_inline).map(|record| record.id).collect(),
            None => Vec::new(),
        };
        let index = (union.branches().len() > FEW).then(|| (id, branch_index(union)));
        self.graph.wide_unions.extend(index);
        for record in rivals {
            self.data(record).has_rivals = true;
        }
        for fault in faults {
            self.add(fault);
        }
    }

    fn check_repeat(&mut self, repeat: &Repeat) {
        let first = Type::new(&self.graph, repeat.first);
        let second = Type::new(&self.graph, repeat.second);
        let name = first.full_name();
        let is_same = same(first, second, Sameness::Java);
        let is_one_file = first.source().is(second.source());
        // A type that was borrowed alone is met again when the one around it is borrowed.
        if is_same && (!is_one_file || first.node().index == second.node().index) {
            return;
        }
        if let Some(reference) = repeat.wanted_by.filter(|_| !is_one_file) {
            let message = format!(
                "`{name}` has two different definitions, at {} and {}",
                first.span(),
                second.span()
            );
            let advice = advice(
                message,
                "Make them the same, rename one, or give only the folder that has the right one.",
            );
            return self.fault_at(reference, &rules::AMBIGUOUS_NAME, advice, Parsers::ALL);
        }
        let action = if is_same {
            format!(
                "Avro defines a type once. Replace this copy with `\"{name}\"`; the first is at {}.",
                first.span()
            )
        } else {
            format!(
                "Two different types have one name: {}. Give this one a name or namespace of its own, or write `\"{name}\"` here if the one at {} is meant.",
                difference(first, second),
                first.span()
            )
        };
        let (how, refused_by) = if is_same {
            ("twice", Parsers::LINE_11.and(Parsers::LINE_12.when(contains(second, first.id))))
        } else {
            ("twice, in different ways", Parsers::ALL)
        };
        let advice = advice(format!("`{name}` is defined {how}"), action);
        self.fault_at(repeat.second, &rules::REDEFINITION, advice, refused_by);
    }
}

/// The first way in which two definitions of a name differ.
fn difference(first: Type<'_>, second: Type<'_>) -> String {
    if first.kind() != second.kind() {
        return format!("the first is `{first}` and this is `{second}`");
    }
    for (own, other, which) in [(first, second, "the first"), (second, first, "this one")] {
        if let Some(field) = own.fields().find(|field| other.field(field.name()).is_none()) {
            return format!("only {which} has the field `{}`", field.name());
        }
        if let Some(symbol) = own.symbols_missing_from(other).next() {
            return format!("only {which} has the symbol `{symbol}`");
        }
    }
    for field in first.fields() {
        let other = second.field(field.name()).unwrap_or(field);
        if !same(field.ty(), other.ty(), Sameness::Java) {
            return format!("the field `{}` has another type in each", field.name());
        }
    }
    if first.size() == second.size() {
        "their order, defaults or properties differ".into()
    } else {
        format!("the sizes are {} and {}", first.size(), second.size())
    }
}

fn contains(outer: Type<'_>, sought: TypeId) -> bool {
    let mut pending = vec![outer];
    let mut seen = HashSet::default();
    while let Some(ty) = pending.pop() {
        pending.extend(ty.inner().filter(|inner| seen.insert(inner.id)));
    }
    seen.contains(&sought)
}

fn branch_index(union: Type<'_>) -> HashMap<CompactString, Vec<u32>> {
    let mut index: HashMap<CompactString, Vec<u32>> = HashMap::default();
    for (position, branch) in union.branches().enumerate() {
        let own =
            if branch.is_named() { [branch.full_name(), branch.short_name()] } else { [""; 2] };
        for name in own.into_iter().chain(branch.aliases().iter().map(CompactString::as_str)) {
            let positions = index.entry(name.into()).or_default();
            if positions.last() != Some(&(position as u32)) {
                positions.push(position as u32);
            }
        }
    }
    index
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    Done,
}

struct ReachableTypes {
    visits: Vec<Visit>,
    order: Vec<TypeId>,
    is_recursive: bool,
}

impl ReachableTypes {
    fn visit(&mut self, ty: Type<'_>, depth: usize) -> Result<(), LimitPassed> {
        let visit = &mut self.visits[ty.id.index()];
        if *visit != Visit::New {
            self.is_recursive |= *visit == Visit::Open;
            return Ok(());
        }
        *visit = Visit::Open;
        LimitPassed::check(
            depth,
            limits::TYPE_DEPTH,
            "types along one chain of nesting or references",
        )?;
        self.order.push(ty.id);
        for inner in ty.inner() {
            self.visit(inner, depth + 1)?;
        }
        self.visits[ty.id.index()] = Visit::Done;
        Ok(())
    }
}
