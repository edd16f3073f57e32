//! Avro 1.12.2 refuses a collection that the remaining bytes cannot hold, but it sizes the items by
//! the reader's type. Items that have grown can therefore make it refuse sound data.

use crate::schema::{Kind, Type};

/// What a short text, or a small collection, takes.
const ORDINARY_LENGTH: usize = 8;
/// An item of more parts has room to spare.
const MOST_PARTS: usize = 256;

/// The bytes that Java demands for each item, if an ordinary item of the writer's has fewer.
pub(crate) fn overstated_item_size(writer: Type<'_>, reader: Type<'_>) -> Option<usize> {
    let demanded = size(reader.item(), 1)?;
    (demanded > size(writer.item(), ORDINARY_LENGTH)?).then_some(demanded)
}

/// With small numbers and null for what is optional.
fn size(item: Type<'_>, of_any_length: usize) -> Option<usize> {
    let mut pending = vec![item];
    let mut bytes = 0_usize;
    for _ in 0..MOST_PARTS {
        let Some(part) = pending.pop() else { return Some(bytes) };
        pending.extend(part.fields().take(MOST_PARTS).map(|field| field.ty()));
        bytes = bytes.saturating_add(match part.kind() {
            Kind::Null | Kind::Record | Kind::Broken => 0,
            Kind::Float => 4,
            Kind::Double => 8,
            Kind::Fixed => part.size(),
            Kind::String | Kind::Bytes | Kind::Array | Kind::Map => of_any_length,
            Kind::Boolean | Kind::Int | Kind::Long | Kind::Enum | Kind::Union => 1,
        });
    }
    None
}
