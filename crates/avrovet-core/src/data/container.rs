//! The structure of a container file: a header, then blocks between sync markers.

use std::io::{self, BufRead, BufReader, Read};

use super::compression::{self, Compression};
use super::lookalikes;
use crate::error::{Error, Result};
use crate::limits;
use crate::schema::Schema;
use crate::source::words::grouped;
use crate::source::{LimitPassed, Source};
use crate::value::binary::{self, write_bytes, write_count};

pub(super) const MAGIC: &[u8] = b"Obj\x01";
/// Of the format that Avro 1.2 and older wrote.
pub(super) const OBSOLETE_MAGIC: &[u8] = b"Obj\x00";
/// Enough to tell what else a file is.
pub(super) const SIGNATURE_BYTES: usize = 20;
pub(super) type Sync = [u8; 16];

pub(crate) struct Container<R> {
    input: BufReader<R>,
    offset: u64,
    records: u64,
    /// The offset of the first block without a record, and the records before it.
    empty_block: Option<(u64, u64)>,
    pub(crate) schema: String,
    codec: String,
    sync: Sync,
}

pub(crate) struct Block {
    /// Of its first byte of data in the file.
    pub(crate) offset: u64,
    pub(crate) records_before: u64,
    pub(crate) records: u64,
    pub(crate) bytes: Vec<u8>,
    /// What was wrong with its end. The records that it does hold are still worth printing.
    pub(crate) damage: Option<Error>,
}

impl<R: Read> Container<R> {
    pub(crate) fn open(input: R) -> Result<Self> {
        let mut input = BufReader::with_capacity(1 << 14, input);
        let mut start = Vec::new();
        input.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start)?;
        if start != MAGIC {
            input.take(SIGNATURE_BYTES as u64).read_to_end(&mut start)?;
            return Err(no_container(&start));
        }
        let is_mangled = lookalikes::replacements(input.fill_buf()?) > 0;
        let mut file = Self {
            input,
            offset: MAGIC.len() as u64,
            records: 0,
            empty_block: None,
            schema: String::new(),
            codec: "null".into(),
            sync: [0; 16],
        };
        file.header().map_err(|error| {
            let error = error.at(format_args!("byte {}, in the container's header", file.offset));
            if is_mangled { lookalikes::with_text_decoder(error) } else { error }
        })?;
        Ok(file)
    }

    pub(crate) fn codec(&self) -> Result<Compression> {
        Compression::named(&self.codec)
    }

    pub(crate) fn writer(&self) -> Result<Schema> {
        Schema::parse(&Source::generated("the container's schema", self.schema.as_str()))
    }

    /// In the blocks so far.
    pub(crate) fn records(&self) -> u64 {
        self.records
    }

    /// If records follow an empty block: how many come before it, and what Java makes of that.
    pub(crate) fn hidden_from_java(&self) -> Option<(u64, String)> {
        let (offset, before) = self.empty_block.filter(|(_, before)| *before < self.records)?;
        let problem = format!(
            "block at byte {offset}: Java's reader stops in silence at this block of 0 records, and reads {} of the {}; rewrite the file",
            grouped(before),
            grouped(self.records)
        );
        Some((before, problem))
    }

    fn header(&mut self) -> Result<()> {
        let mut total = 0_usize;
        while let entries @ (..=-1 | 1..) = self.long()? {
            if entries < 0 {
                self.long()?;
            }
            for _ in 0..entries.unsigned_abs() {
                total += 1;
                LimitPassed::check(
                    total,
                    limits::HEADER_ENTRIES,
                    "entries in a container's header",
                )?;
                let key = self.sized()?;
                let value = self.sized()?;
                match &key[..] {
                    b"avro.schema" => self.schema = String::from_utf8_lossy(&value).into(),
                    b"avro.codec" => self.codec = String::from_utf8_lossy(&value).into(),
                    _ => {}
                }
            }
        }
        self.sync = self.marker()?;
        if self.schema.is_empty() { Err(Error::data("it holds no schema")) } else { Ok(()) }
    }

    pub(crate) fn next_block(&mut self) -> Result<Option<Block>> {
        if self.input.fill_buf()?.is_empty() {
            return Ok(None);
        }
        let start = self.offset;
        self.block().map(Some).map_err(|error| error.at(format_args!("block at byte {start}")))
    }

    /// After damage, goes on behind the next sync marker, or to the end.
    pub(crate) fn resynchronize(&mut self) -> Result<()> {
        let mut window = 0_u128;
        let marker = u128::from_be_bytes(self.sync);
        for (seen, byte) in (1..).zip(self.input.by_ref().bytes()) {
            window = window << 8 | u128::from(byte?);
            self.offset += 1;
            if window == marker && seen >= size_of::<Sync>() as u64 {
                break;
            }
        }
        Ok(())
    }

    fn block(&mut self) -> Result<Block> {
        // As a number, the first byte of the magic is negative, so no block starts with it.
        if self.input.fill_buf()?.starts_with(&MAGIC[..1]) {
            return Err(Error::data(if self.up_to(MAGIC.len())? == MAGIC {
                "a second container starts at this byte: two files were joined, as `cat` does, and Java's reader throws here. Split them, or join them with `avro-tools concat`"
            } else {
                "the count of records is negative; the file is damaged"
            }));
        }
        let records = self.length()?;
        let size = self.length()?;
        compression::check_size(size)?;
        let offset = self.offset;
        let bytes = self.up_to(size)?;
        let records_before = self.records;
        if records == 0 {
            self.empty_block.get_or_insert((offset, records_before));
        }
        self.records = self.records.saturating_add(records as u64);
        let damage = match self.marker() {
            Ok(marker) if marker == self.sync => None,
            Ok(_) => Some(Error::data(
                "the sync marker after the block is wrong; the file is damaged, or two were joined",
            )),
            Err(error) => Some(error),
        };
        let is_mangled = damage.is_some() && lookalikes::replacements(&bytes) > 1;
        let damage = damage.map(|error| {
            let error = error.at(format_args!("byte {}", self.offset.min(offset + size as u64)));
            if is_mangled { lookalikes::with_text_decoder(error) } else { error }
        });
        Ok(Block { offset, records_before, records: records as u64, bytes, damage })
    }

    /// Grows with what is really there, whatever length was announced.
    fn up_to(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(1 << 20));
        self.offset += self.input.by_ref().take(length as u64).read_to_end(&mut bytes)? as u64;
        Ok(bytes)
    }

    fn exactly(&mut self, length: usize) -> Result<Vec<u8>> {
        let bytes = self.up_to(length)?;
        if bytes.len() == length { Ok(bytes) } else { Err(truncated()) }
    }

    fn marker(&mut self) -> Result<Sync> {
        Ok(self.exactly(size_of::<Sync>())?.try_into().unwrap_or_default())
    }

    fn long(&mut self) -> Result<i64> {
        let mut bytes = [0; 10];
        for length in 1..=bytes.len() {
            bytes[length - 1] = self.input.by_ref().bytes().next().ok_or_else(truncated)??;
            self.offset += 1;
            if let Ok((number, _)) = binary::read_long(&bytes[..length]) {
                return Ok(number);
            }
        }
        Err(Error::data("a number runs on for more than ten bytes; the file is damaged"))
    }

    fn length(&mut self) -> Result<usize> {
        match self.long()? {
            length @ 0.. => Ok(length.try_into().unwrap_or(usize::MAX)),
            length => {
                Err(Error::data(format!("a count of {length} is negative; the file is damaged")))
            }
        }
    }

    fn sized(&mut self) -> Result<Vec<u8>> {
        let length = self.length()?;
        LimitPassed::check(length, limits::TEXT_BYTES, "bytes in one text")?;
        self.exactly(length)
    }
}

fn truncated() -> Error {
    Error::data("the file ends too early; it is truncated")
}

/// What a file is, if its first bytes say that it was compressed as a whole.
pub(super) fn outer_compression(start: &[u8]) -> Option<&'static str> {
    match start {
        [0xff, 6, 0, 0, b's', b'N', b'a', b'P', b'p', b'Y', ..] => Some("a snappy stream"),
        [0x82, b'S', b'N', b'A', b'P', b'P', b'Y', 0, ..] => Some("a snappy stream of snappy-java"),
        [0x1f, 0x8b, 8, 0 | 8, ..] => Some("gzip"),
        [0x28, 0xb5, 0x2f, 0xfd, ..] => Some("zstandard"),
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some("xz"),
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => Some("bzip2"),
        // Snappy's first element is a literal, so the container's own magic shows through.
        _ if memchr::memmem::find(start, b"Obj\x01").is_some_and(|at| at > 0) => {
            Some("snappy, in Hadoop's blocks or raw")
        }
        _ => None,
    }
}

pub(crate) fn is_compressed_as_a_whole(start: &[u8]) -> bool {
    outer_compression(&start[..start.len().min(SIGNATURE_BYTES)]).is_some()
}

pub(super) fn compressed_as_a_whole(how: &str) -> String {
    format!(
        "the file seems to be compressed as a whole ({how}), which no Avro reader undoes; decompress it first"
    )
}

fn no_container(start: &[u8]) -> Error {
    match outer_compression(start) {
        Some(how) => Error::usage(compressed_as_a_whole(how)),
        None if start.is_empty() => Error::data("the file is empty, and so is no container file"),
        None if start.starts_with(OBSOLETE_MAGIC) => Error::data(
            "this container is in the obsolete format of Avro 1.2; rewrite it with Java's `DataFileReader12`",
        ),
        None => Error::data(
            "byte 0: this is no container file, which starts with `Obj` and the byte 01",
        ),
    }
}

pub(super) fn header(schema: &str, compression: Compression, sync: &Sync) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    write_count(&mut bytes, 2);
    for text in ["avro.schema", schema, "avro.codec", compression.as_str()] {
        write_bytes(&mut bytes, text.as_bytes());
    }
    bytes.push(0);
    [&bytes[..], sync].concat()
}

pub(super) fn block(
    records: usize,
    data: Vec<u8>,
    compression: Compression,
    sync: &Sync,
) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    write_count(&mut bytes, records);
    write_bytes(&mut bytes, &compression.compress(data)?);
    bytes.extend(sync);
    Ok(bytes)
}
