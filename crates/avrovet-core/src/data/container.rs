//! The structure of a container file: a header, then blocks between sync markers.

use std::io::{self, BufReader, Read};

use super::compression::{self, Codec, Compression};
use crate::error::{Error, Result};
use crate::limits;
use crate::source::LimitPassed;
use crate::value::binary::{self, write_bytes, write_count};

pub(super) const MAGIC: &[u8] = b"Obj\x01";
/// Of the format that Avro 1.2 and older wrote.
pub(super) const OBSOLETE_MAGIC: &[u8] = b"Obj\x00";
pub(super) type Sync = [u8; 16];

pub(super) struct Container<R> {
    input: BufReader<R>,
    offset: u64,
    records: u64,
    pub(super) schema: String,
    codec: String,
    sync: Sync,
}

pub(super) struct Block {
    /// Of its first byte of data in the file.
    pub(super) offset: u64,
    pub(super) records_before: u64,
    pub(super) records: u64,
    pub(super) bytes: Vec<u8>,
    /// What was wrong with its end. The records that it does hold are still worth printing.
    pub(super) damage: Option<Error>,
}

impl<R: Read> Container<R> {
    /// `input` stands after the magic bytes.
    pub(super) fn open(input: R) -> Result<Self> {
        let input = BufReader::with_capacity(1 << 16, input);
        let mut file = Self {
            input,
            offset: MAGIC.len() as u64,
            records: 0,
            schema: String::new(),
            codec: "null".into(),
            sync: [0; 16],
        };
        file.header().map_err(|error| {
            error.at(format_args!("byte {}, in the container's header", file.offset))
        })?;
        Ok(file)
    }

    pub(super) fn codec(&self) -> Result<Codec> {
        Codec::named(&self.codec)
    }

    fn header(&mut self) -> Result<()> {
        while let entries @ (..=-1 | 1..) = self.long()? {
            if entries < 0 {
                self.long()?;
            }
            for _ in 0..entries.unsigned_abs() {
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

    pub(super) fn next_block(&mut self) -> Result<Option<Block>> {
        if io::BufRead::fill_buf(&mut self.input)?.is_empty() {
            return Ok(None);
        }
        let start = self.offset;
        self.block().map(Some).map_err(|error| error.at(format_args!("block at byte {start}")))
    }

    fn block(&mut self) -> Result<Block> {
        let records = self.length()?;
        let size = self.length()?;
        compression::check_size(size)?;
        let offset = self.offset;
        let bytes = self.up_to(size)?;
        let records_before = self.records;
        self.records = self.records.saturating_add(records as u64);
        let damage = match self.marker() {
            Ok(marker) if marker == self.sync => None,
            Ok(_) => Some(Error::data(
                "the sync marker after the block is wrong; the file is damaged, or two were joined",
            )),
            Err(error) => Some(error),
        };
        let damage = damage
            .map(|error| error.at(format_args!("byte {}", self.offset.min(offset + size as u64))));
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
        if bytes.len() == length {
            Ok(bytes)
        } else {
            Err(Error::data("the file ends too early; it is truncated"))
        }
    }

    fn marker(&mut self) -> Result<Sync> {
        Ok(self.exactly(size_of::<Sync>())?.try_into().unwrap_or_default())
    }

    fn long(&mut self) -> Result<i64> {
        let mut bytes = Vec::new();
        loop {
            bytes.extend(self.exactly(1)?);
            match binary::read_long(&bytes) {
                Ok((number, _)) => return Ok(number),
                Err(binary::BadNumber::Truncated) => {}
                Err(binary::BadNumber::TooLong) => {
                    return Err(Error::data(
                        "a number runs on for more than ten bytes; the file is damaged",
                    ));
                }
            }
        }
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
