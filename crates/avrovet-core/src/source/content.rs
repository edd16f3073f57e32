//! A text as it is held: whole, or as what differs from a newer version of it.

use std::sync::{Arc, OnceLock};

pub(super) enum Content {
    Whole(Arc<String>),
    /// With the text, once it has been asked for.
    Packed(Arc<Packed>, OnceLock<Arc<String>>),
}

pub(super) struct Packed {
    newer: Arc<String>,
    bytes: Box<[u8]>,
    length: usize,
}

impl Content {
    pub(super) fn packed_beside(&self, newer: &Self) -> Self {
        let (text, newer) = (self.text(), Arc::clone(newer.text()));
        let bytes = lz4_flex::block::compress_with_dict(text.as_bytes(), newer.as_bytes());
        // Copied, since the compressor's buffer has room for the whole text.
        let packed = Packed { newer, bytes: bytes.as_slice().into(), length: text.len() };
        Self::Packed(Arc::new(packed), OnceLock::new())
    }

    pub(super) fn text(&self) -> &Arc<String> {
        match self {
            Self::Whole(text) => text,
            Self::Packed(packed, text) => text.get_or_init(|| Arc::new(packed.unpack())),
        }
    }

    /// The same text, without what has been unpacked of it.
    pub(super) fn shared(&self) -> Self {
        match self {
            Self::Whole(text) => Self::Whole(Arc::clone(text)),
            Self::Packed(packed, _) => Self::Packed(Arc::clone(packed), OnceLock::new()),
        }
    }
}

impl Packed {
    fn unpack(&self) -> String {
        let Self { newer, bytes, length } = self;
        let text = lz4_flex::block::decompress_with_dict(bytes, *length, newer.as_bytes());
        text.ok().and_then(|text| String::from_utf8(text).ok()).expect("it was packed from a text")
    }
}
