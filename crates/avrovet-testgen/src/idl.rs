//! Random IDL, with the odd spellings that Java takes, and schemas in JSON written as IDL.

use fastrand::Rng;
use serde_json::Value;

/// The name and the text of a file, and then those of the files that it may import. About half are invalid.
pub fn files(seed: u64) -> Vec<(String, String)> {
    let mut writer = Writer {
        rng: Rng::with_seed(seed),
        oddity: [0, 3, 12][seed as usize % 3],
        declared: Vec::new(),
    };
    let mut files = Vec::new();
    for (name, kind) in [("common.avdl", "idl"), ("id.avsc", "schema"), ("old.avpr", "protocol")] {
        if writer.rng.u8(..5) == 0 {
            let text = writer.imported(kind);
            files.push((format!("import {kind} \"{name}\";"), name.to_owned(), text));
        }
    }
    let imports: Vec<String> = files.iter().map(|(import, ..)| import.clone()).collect();
    let mut main = writer.file(&imports, ["A", "B", "C"]);
    if writer.rng.u8(..6) == 0 {
        main = writer.damaged(&main);
    }
    let imported = files.into_iter().map(|(_, name, text)| (name, text));
    std::iter::once(("main.avdl".into(), main)).chain(imported).collect()
}

struct Writer {
    rng: Rng,
    /// In percent, how often a choice is an unusual or a wrong one.
    oddity: u8,
    declared: Vec<&'static str>,
}

impl Writer {
    fn pick(&mut self, usual: &[&'static str], odd: &[&'static str]) -> &'static str {
        let options = if !odd.is_empty() && self.is_odd() { odd } else { usual };
        options[self.rng.usize(..options.len())]
    }

    fn is_odd(&mut self) -> bool {
        self.rng.u8(..100) < self.oddity
    }

    fn several(
        &mut self,
        most: usize,
        separator: &str,
        mut part: impl FnMut(&mut Self, usize) -> String,
    ) -> String {
        (0..self.rng.usize(..=most))
            .map(|position| part(self, position))
            .collect::<Vec<_>>()
            .join(separator)
    }

    fn imported(&mut self, kind: &str) -> String {
        match kind {
            "idl" => {
                let circle = if self.is_odd() {
                    vec!["import idl \"main.avdl\";".into()]
                } else {
                    Vec::new()
                };
                self.file(&circle, ["D", "E", "F"])
            }
            "schema" => {
                self.declared.push("n.Id");
                let ty = self.pick(
                    &["\"long\"", r#"{"type": "enum", "name": "Kind", "symbols": ["X"]}"#],
                    &["\"A\"", "\"Gone\""],
                );
                format!(
                    r#"{{"type": "record", "name": "n.Id", "doc": "An id", "fields": [{{"name": "id", "type": {ty}}}]}}"#
                )
            }
            _ => {
                self.declared.push("n.Oops");
                let kind = self.pick(&["error"], &["record"]);
                let reply = self.pick(
                    &[
                        r#""response": "int", "errors": ["Oops"]"#,
                        r#""one-way": true"#,
                        r#""response": ["null", "Oops"]"#,
                    ],
                    &[
                        r#""one-way": true, "response": "int""#,
                        r#""doc": "none""#,
                        r#""response": "Gone""#,
                    ],
                );
                format!(
                    r#"{{"protocol": "Old", "namespace": "n", "types": [{{"type": "{kind}", "name": "Oops", "fields": []}}],
                    "messages": {{"ping": {{"request": [{{"name": "at", "type": "long", "default": 1}}], {reply}}}}}}}"#
                )
            }
        }
    }

    fn file(&mut self, imports: &[String], names: [&'static str; 3]) -> String {
        let names = &names[..self.rng.usize(1..=3)];
        self.declared.extend(names);
        let mut items: Vec<String> = names.iter().map(|name| self.declaration(name)).collect();
        if self.is_odd() {
            items.push(if self.rng.bool() { items[0].clone() } else { self.declaration(names[0]) });
        }
        let at = if self.is_odd() { 1 } else { 0 };
        items.splice(at..at, imports.iter().cloned());
        if self.rng.u8(..3) == 0 {
            let main =
                if self.rng.bool() { format!("schema {};\n", self.ty(1).0) } else { String::new() };
            return format!("namespace n;\n{main}{}\n", items.join("\n"));
        }
        items.push(self.several(2, "\n", Self::message));
        let namespace = self.pick(
            &["@namespace(\"n\")"],
            &["", "@namespace(\"n\") @version(\"1\")", "@doc(\"x\")"],
        );
        let end = self.pick(&["\n", "", " // end"], &["\u{1a}", " /* open", ";", "\u{1a} rest"]);
        format!("{}{namespace} protocol P {{\n{}\n}}{end}", self.doc(), items.join("\n"))
    }

    fn doc(&mut self) -> &'static str {
        self.pick(
            &[
                "",
                "",
                "",
                "/** One line. */ ",
                "/**\n   * Stars,\n   *   and é.\n   */\n",
                "/** No\n    stars\n      here */ ",
                "// Not a doc\n",
                "/* Nor this */ ",
            ],
            &[
                "/***/ ",
                "/** a */ /** b */ ",
                "/**\n ** two\n ** stars */ ",
                "/** * x\n\n * y */ ",
                "/**\ttab\n\tand \"quote\" \\ */ ",
            ],
        )
    }

    fn declaration(&mut self, name: &'static str) -> String {
        let name = self.pick(&[name], &["`record`", "`date`", "n.G", "map", "H_é", "a-b"]);
        let annotation = self.pick(
            &[
                "",
                "",
                "@aliases([\"Old\", \"m.Older\"]) ",
                "@java-class(\"X\") @meta({\"a\": [1, 2.5, null]}) ",
            ],
            &[
                "@namespace(\"m\") ",
                "@namespace(\"\") ",
                "@aliases(\"Old\") ",
                "@aliases([]) ",
                "@name(\"x\") ",
                "@default(\"X\") ",
                "@x(1) @x(2) ",
            ],
        );
        let body = match self.rng.u8(..6) {
            0 => {
                let symbols = self.pick(
                    &["X, Y", "X, /** d */ Y, `null`"],
                    &["", "X, X", "X,", "X, @a(1) error", "X Y"],
                );
                format!("enum {name} {{ {symbols} }}{}", self.pick(&["", " = X;"], &[" = Z;", ";"]))
            }
            1 => {
                let logical = self.pick(
                    &["", "@logicalType(\"decimal\") @precision(4) "],
                    &["@logicalType(\"decimal\") @precision(40) "],
                );
                format!(
                    "{logical}fixed {name}({});",
                    self.pick(&["4", "16"], &["0", "-1", "0x10", "4L"])
                )
            }
            _ => {
                let fields =
                    self.several(4, "\n  ", |writer, position| writer.field(position) + ";");
                format!(
                    "{} {name} {{\n  {fields}\n}}",
                    self.pick(&["record", "record", "error"], &[])
                )
            }
        };
        format!("{}{annotation}{body}", self.doc())
    }

    fn field(&mut self, position: usize) -> String {
        let (ty, fitting) = self.ty(2);
        let name = self.pick(
            &[["id", "_key", "note2", "été"][position]],
            &["id", "`error`", "record", "namespace", "a.b", "$x"],
        );
        let annotation = self.pick(
            &[
                "",
                "",
                "",
                "@aliases([\"was\"]) ",
                "@order(\"DESCENDING\") ",
                "@logicalType(\"date\") ",
                "/** Own */ ",
            ],
            &[
                "@order(\"up\") ",
                "@order(\"ascending\") ",
                "@default(1) ",
                "@avro.java.string(\"String\") ",
                "@aliases([1]) ",
            ],
        );
        let value = self
            .pick(fitting, &["null", "1", "\"X\"", "[]", "{}", "X", "99999999999999999999", "1.5"]);
        let default = if self.rng.bool() { format!(" = {value}") } else { String::new() };
        format!("{}{ty} {annotation}{name}{default}", self.doc())
    }

    /// With defaults that fit it.
    fn ty(&mut self, depth: u8) -> (String, &'static [&'static str]) {
        let (plain, fitting): (String, &[&str]) =
            match self.rng.u8(..if depth == 0 { 8 } else { 11 }) {
                0 | 1 => (
                    self.pick(
                        &["int", "long", "date", "time_ms", "timestamp_ms", "local_timestamp_ms"],
                        &["Int"],
                    )
                    .into(),
                    if self.is_odd() { &["0x1F", "7L", "-0"] } else { &["0", "-7"] },
                ),
                2 => (
                    self.pick(&["float", "double"], &[]).into(),
                    if self.is_odd() {
                        &["+1.5", "0x1.8p1", "1e400", "NaN", "-Infinity"]
                    } else {
                        &["1.5", "2", "-.5e-3f", "1e10", "3."]
                    },
                ),
                3 | 4 => (
                    self.pick(&["string", "bytes", "uuid"], &["String"]).into(),
                    if self.is_odd() {
                        &["\"\\u000a\"", "\"\\/\"", "\"a\tb\""]
                    } else {
                        &["\"\"", "\"a\\n\\\"\\u00e9\\101\\'\"", "\"// /* é\""]
                    },
                ),
                5 => (
                    self.pick(
                        &["decimal(9, 2)", "@logicalType(\"decimal\") @precision(4) bytes"],
                        &["decimal(4)", "decimal(2, 4)", "@scale(3) decimal(4, 2)"],
                    )
                    .into(),
                    &["\"\\u0000\""],
                ),
                6 | 7 => {
                    let name = self.declared[self.rng.usize(..self.declared.len())];
                    return (
                        format!("{}?", self.pick(&[name], &["Gone", "n.A", "`A`", "A", "@x(1) A"])),
                        &["null"],
                    );
                }
                8 => return (format!("array<{}>", self.ty(depth - 1).0), &["[]"]),
                9 => {
                    return (
                        format!(
                            "{}map<{}>",
                            self.pick(&["", "@java-key-class(\"K\") "], &[]),
                            self.ty(depth - 1).0
                        ),
                        &["{}"],
                    );
                }
                _ => {
                    let names = self.declared.clone();
                    let others = self.several(2, "", |writer, position| {
                        let name = names[(position + writer.rng.usize(..2)) % names.len()];
                        format!(
                            ", {}",
                            writer.pick(&[name, ["boolean", "array<int>"][position]], &["null"])
                        )
                    });
                    return (
                        format!(
                            "{}union {{ null{others} }}",
                            self.pick(&[""], &["@x(1) ", "@doc(\"x\") "])
                        ),
                        &["null"],
                    );
                }
            };
        let annotation = self.pick(
            &["", "", "", "@meta(true) "],
            &["@logicalType(\"timestamp-micros\") ", "@aliases([\"x\"]) ", "@order(\"ignore\") "],
        );
        (format!("{annotation}{plain}{}", self.pick(&["", "", "?"], &[])), fitting)
    }

    fn message(&mut self, position: usize) -> String {
        let name = self.pick(&[["get", "put"][position]], &["get", "`import`", "a-b"]);
        let parameters = self.several(2, ", ", Self::field);
        let error = self.declared[self.rng.usize(..self.declared.len())];
        let (result, end) = match self.rng.u8(..4) {
            0 => (self.pick(&["void"], &["int", "null"]).into(), " oneway".into()),
            1 => ("void".into(), format!(" throws {}", self.pick(&[error], &["Gone"]))),
            _ => (self.ty(1).0, String::new()),
        };
        format!(
            "{}{}{result} {name}({parameters}){end};",
            self.doc(),
            self.pick(&[""], &["@x(1) "])
        )
    }

    /// With a character or a word less or more.
    fn damaged(&mut self, text: &str) -> String {
        let places: Vec<usize> = text
            .match_indices([' ', ';', '{', '}', '(', ')', '<', '>', ','])
            .map(|(at, _)| at)
            .collect();
        let (before, after) = text.split_at(places[self.rng.usize(..places.len())]);
        let stray = self.pick(
            &["", "", "", ";", ",", "}", "{", "?", "#", "'", "\u{a0}", " record ", " 1 ", "@"],
            &[],
        );
        format!("{before}{stray}{}", if stray.is_empty() { &after[1..] } else { after })
    }
}

/// A schema of [`pair`](crate::pair), with each type and each field on a line of its own.
pub fn from_json(json: &str) -> Option<String> {
    let mut declarations = Vec::new();
    let main = type_from_json(&serde_json::from_str(json).ok()?, &mut declarations)?;
    Some(format!("schema {main};\n{}", declarations.concat()))
}

fn annotations(object: &Value, keys: &[&str]) -> String {
    keys.iter().filter_map(|key| Some(format!("@{key}({}) ", object.get(key)?))).collect()
}

fn type_from_json(ty: &Value, declarations: &mut Vec<String>) -> Option<String> {
    if let Some(branches) = ty.as_array() {
        let branches: Vec<String> = branches
            .iter()
            .map(|branch| type_from_json(branch, declarations))
            .collect::<Option<_>>()?;
        return (!branches.is_empty()).then(|| format!("union {{ {} }}", branches.join(", ")));
    }
    let Some(kind) = ty["type"].as_str() else { return ty.as_str().map(String::from) };
    let body = match kind {
        "array" => return Some(format!("array<{}>", type_from_json(&ty["items"], declarations)?)),
        "map" => return Some(format!("map<{}>", type_from_json(&ty["values"], declarations)?)),
        "fixed" => format!("({});", ty["size"]),
        "enum" => {
            let symbols: Vec<&str> =
                ty["symbols"].as_array()?.iter().filter_map(Value::as_str).collect();
            let default =
                ty["default"].as_str().map_or(String::new(), |symbol| format!(" = {symbol};"));
            format!(" {{ {} }}{default}", symbols.join(", "))
        }
        "record" => {
            let mut fields = String::new();
            for field in ty["fields"].as_array()? {
                let ty = type_from_json(&field["type"], declarations)?;
                let default =
                    field.get("default").map_or(String::new(), |default| format!(" = {default}"));
                fields += &format!(
                    "  {ty} {}{}{default}; // kept\n",
                    annotations(field, &["aliases"]),
                    field["name"].as_str()?
                );
            }
            format!(" {{\n{fields}}}")
        }
        _ => return Some(annotations(ty, &["logicalType", "precision", "scale"]) + kind),
    };
    let name = ty["name"].as_str()?;
    declarations.push(format!("{}{kind} {name}{body}\n", annotations(ty, &["aliases"])));
    Some(name.into())
}
