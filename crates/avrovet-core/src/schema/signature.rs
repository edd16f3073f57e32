//! A type as a short text of facts. Keys of findings are made from it, so its form never changes.

use super::{Annotation, Kind, Type};

impl Type<'_> {
    /// A named type is given by its short name, so that its other members can change.
    pub(crate) fn signature(self) -> String {
        let mut text = String::new();
        self.write_signature(&mut text);
        text
    }

    fn write_signature(self, out: &mut String) {
        out.push_str(self.kind().word());
        if self.is_named() {
            out.extend([":", self.short_name()]);
        }
        if self.is(Kind::Fixed) {
            out.push_str(&format!(":{}", self.size()));
        }
        for annotation in [Annotation::LogicalType, Annotation::ConnectName] {
            if let Some(meaning) = self.meaning(annotation) {
                out.push_str(&format!("@{meaning}"));
            }
        }
        if !self.is(Kind::Record) {
            for inner in self.inner() {
                out.push('<');
                inner.write_signature(out);
                out.push('>');
            }
        }
    }
}
