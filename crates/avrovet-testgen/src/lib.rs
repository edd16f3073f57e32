//! Random pairs of schemas. Names come from small pools, so that namesakes and aliases collide.

pub mod hostile;
pub mod idl;
pub mod repository;

use fastrand::Rng;
use serde_json::{Value, json};

const PRIMITIVES: [&str; 8] =
    ["null", "boolean", "int", "long", "float", "double", "bytes", "string"];
const FIELD_NAMES: [&str; 6] = ["id", "key", "note", "items", "at", "next"];
const SYMBOLS: [&str; 5] = ["A", "B", "C", "D", "E"];

/// A schema, and the same after one to three edits. Some are invalid.
pub fn pair(seed: u64) -> (String, String) {
    let mut maker = Maker { rng: Rng::with_seed(seed), defined: Vec::new() };
    let old = if maker.rng.u8(..8) == 0 { maker.ty(3) } else { maker.record(3) };
    let mut new = old.clone();
    for _ in 0..maker.rng.u8(1..=3) {
        maker.edit(&mut new);
    }
    (old.to_string(), new.to_string())
}

struct Maker {
    rng: Rng,
    defined: Vec<String>,
}

impl Maker {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())]
    }

    fn any_name(&mut self) -> String {
        format!("{}.{}", self.pick(&["a", "b", "c.d"]), self.pick(&["R", "S", "T", "U"]))
    }

    fn new_name(&mut self) -> String {
        let free = (0..8)
            .map(|_| self.any_name())
            .collect::<Vec<_>>()
            .into_iter()
            .find(|name| !self.defined.contains(name));
        let name = free.unwrap_or_else(|| format!("a.N{}", self.defined.len()));
        self.defined.push(name.clone());
        name
    }

    fn ty(&mut self, depth: u8) -> Value {
        match self.rng.u8(..if depth == 0 { 9 } else { 17 }) {
            0..4 => self.pick(&PRIMITIVES).into(),
            4 => self.logical(),
            5 | 6 => {
                let symbols = &SYMBOLS[self.rng.usize(..2)..self.rng.usize(2..=5)];
                let mut ty = json!({"type": "enum", "name": self.new_name(), "symbols": symbols});
                if self.rng.u8(..3) == 0 {
                    ty["default"] = self.pick(symbols).into();
                }
                ty
            }
            7 => json!({"type": "fixed", "name": self.new_name(), "size": self.rng.u8(1..3)}),
            8 => self.rng.choice(self.defined.clone()).unwrap_or("string".into()).into(),
            9 => json!({"type": "array", "items": self.ty(depth - 1)}),
            10 => json!({"type": "map", "values": self.ty(depth - 1)}),
            11..14 => self.record(depth - 1),
            _ => {
                let mut union = if self.rng.bool() { json!(["null"]) } else { json!([]) };
                for _ in 0..self.rng.u8(1..4) {
                    self.add_branch(&mut union, depth - 1);
                }
                union
            }
        }
    }

    fn logical(&mut self) -> Value {
        let annotated = [
            ("int", "date"),
            ("int", "time-millis"),
            ("long", "timestamp-millis"),
            ("long", "timestamp-micros"),
            ("long", "local-timestamp-millis"),
            ("string", "uuid"),
        ];
        match (self.rng.u8(..3), self.pick(&annotated)) {
            (0, _) => {
                json!({"type": "bytes", "logicalType": "decimal", "precision": self.rng.u8(8..11), "scale": self.rng.u8(1..3)})
            }
            (_, (base, logical)) => json!({"type": base, "logicalType": logical}),
        }
    }

    fn add_branch(&mut self, union: &mut Value, depth: u8) {
        let label = |ty: &Value| {
            ty.as_str().or(ty["name"].as_str()).or(ty["type"].as_str()).map(String::from)
        };
        let known = self.defined.len();
        let branch = self.ty(depth);
        match union.as_array_mut().filter(|branches| {
            !branch.is_array() && branches.iter().all(|other| label(other) != label(&branch))
        }) {
            Some(branches) => branches.push(branch),
            None => self.defined.truncate(known),
        }
    }

    fn record(&mut self, depth: u8) -> Value {
        let name = self.new_name();
        let first = self.rng.usize(..3);
        let fields: Vec<Value> = FIELD_NAMES[first..first + self.rng.usize(..4)]
            .iter()
            .map(|name| self.field(name, depth))
            .collect();
        json!({"type": "record", "name": name, "fields": fields})
    }

    fn field(&mut self, name: &str, depth: u8) -> Value {
        let mut field = json!({"name": name, "type": self.ty(depth)});
        if let Some(default) = default_of(&field["type"]).filter(|_| self.rng.bool()) {
            field["default"] = default;
        }
        field
    }

    fn edit(&mut self, schema: &mut Value) {
        let mut places = Vec::new();
        type_pointers(schema, String::new(), &mut places);
        let place = &places[self.rng.usize(..places.len())];
        let Some(ty) = schema.pointer_mut(place) else { return };
        if let Some(old) = ty["name"].as_str().map(String::from).filter(|_| self.rng.u8(..3) == 0) {
            let moved = format!(
                "{}.{}",
                self.pick(&["a", "b", "e"]),
                old.rsplit('.').next().unwrap_or_default()
            );
            let new = if self.rng.bool() && !self.defined.contains(&moved) {
                moved
            } else {
                self.new_name()
            };
            let alias = self
                .pick(&[None, Some(false), Some(true)])
                .map(|is_true| if is_true { old.clone() } else { self.any_name() });
            rename(schema, &old, &new);
            if let Some((alias, ty)) = alias.zip(schema.pointer_mut(place)) {
                ty["aliases"] = json!([alias]);
            }
            return;
        }
        match (ty["type"].as_str(), self.rng.u8(..8)) {
            (_, 0) => *ty = self.ty(1),
            (_, 1) if !ty.is_array() => {
                *ty = if self.rng.bool() {
                    json!(["null", ty.take()])
                } else {
                    json!([ty.take(), "null"])
                }
            }
            (Some("record"), _) => self.edit_fields(&mut ty["fields"]),
            (Some("enum"), 2..5) => self.disturb(&mut ty["symbols"]),
            (Some("enum"), _) => {
                if let Some(symbols) = ty["symbols"].as_array_mut() {
                    symbols.push("Z".into());
                }
            }
            (Some("fixed"), _) => ty["size"] = self.rng.u8(1..4).into(),
            (None, 2..5) if ty.is_array() => self.disturb(ty),
            (None, _) if ty.is_array() => self.add_branch(ty, 1),
            (_, 2..4) => *ty = self.logical(),
            _ => *ty = self.pick(&PRIMITIVES).into(),
        }
    }

    /// Drops an item, or reorders them.
    fn disturb(&mut self, list: &mut Value) {
        let Some(items) = list.as_array_mut().filter(|items| !items.is_empty()) else { return };
        if self.rng.bool() {
            _ = items.remove(self.rng.usize(..items.len()))
        } else {
            self.rng.shuffle(items)
        }
    }

    fn edit_fields(&mut self, list: &mut Value) {
        let Some(fields) = list.as_array_mut() else { return };
        let name = self
            .rng
            .choice(
                FIELD_NAMES
                    .iter()
                    .filter(|name| fields.iter().all(|field| field["name"] != **name))
                    .collect::<Vec<_>>(),
            )
            .unwrap_or(&"extra");
        let chosen = self.rng.usize(..fields.len().max(1));
        match (fields.get_mut(chosen), self.rng.u8(..8)) {
            (Some(_), 0..2) => self.disturb(list),
            (Some(field), 2) => field["name"] = (*name).into(),
            (Some(field), 3 | 4) => {
                field["aliases"] = json!([std::mem::replace(&mut field["name"], (*name).into())])
            }
            (Some(field), 5) => field["aliases"] = json!([self.pick(&FIELD_NAMES)]),
            _ => fields.push(self.field(name, 1)),
        }
    }
}

fn default_of(ty: &Value) -> Option<Value> {
    Some(match ty.as_str().or(ty["type"].as_str()) {
        None => default_of(ty.get(0)?)?,
        Some("null") => Value::Null,
        Some("boolean") => true.into(),
        Some("int" | "long") => 7.into(),
        Some("float" | "double") => 1.5.into(),
        Some("bytes" | "string") => "d".into(),
        Some("enum") => ty["symbols"][0].clone(),
        Some("fixed") => "f".repeat(ty["size"].as_u64()? as usize).into(),
        Some("array") => json!([]),
        Some("map") => json!({}),
        Some("record") => ty["fields"]
            .as_array()?
            .iter()
            .map(|field| Some((field["name"].as_str()?, default_of(&field["type"])?)))
            .collect::<Option<_>>()?,
        Some(_) => return None,
    })
}

fn type_pointers(ty: &Value, pointer: String, found: &mut Vec<String>) {
    let branches = ty
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(at, branch)| (at.to_string(), branch));
    let fields = ty["fields"]
        .as_array()
        .into_iter()
        .flatten()
        .enumerate()
        .map(|(at, field)| (format!("fields/{at}/type"), &field["type"]));
    let items =
        ["items", "values"].into_iter().filter_map(|key| Some((key.to_owned(), ty.get(key)?)));
    for (step, inner) in branches.chain(fields).chain(items) {
        type_pointers(inner, format!("{pointer}/{step}"), found);
    }
    found.push(pointer);
}

fn rename(value: &mut Value, old: &str, new: &str) {
    match value {
        Value::String(name) if name == old => *name = new.into(),
        Value::Array(items) => {
            for item in items {
                rename(item, old, new);
            }
        }
        Value::Object(members) => {
            for member in members.values_mut() {
                rename(member, old, new);
            }
        }
        _ => {}
    }
}
