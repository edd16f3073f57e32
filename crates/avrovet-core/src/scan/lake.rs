//! Which of the files in a data lake are data.

use std::io::{self, Cursor, Read};

use super::tally::NoData;
use super::{Scan, Tally};
use crate::data::Decoder;
use crate::data::container::{self, Container};
use crate::error::Result;

/// Enough to tell text from binary data.
const START_BYTES: u64 = 512;
/// The header of a manifest also holds its table's schema.
const MANIFEST_HEADER_BYTES: u64 = 4 << 20;

/// A file that a user has named, or that is in a folder which they have named.
#[derive(Debug)]
pub struct LakeFile<R> {
    /// What the report calls it, with `/` between folders.
    pub name: String,
    /// Its path in the folder that was named. `None` if it was named itself.
    pub in_folder: Option<String>,
    /// Its content.
    pub input: io::Result<R>,
}

enum Sorted {
    Data,
    LeftOut(NoData),
    /// It is no container, and may hold records all the same.
    Unknown,
}

impl Scan {
    /// Like [`Self::containers`], for all the files of a data lake. Each is scanned, is
    /// [left out](Tally::left_out) because it holds no stored record, or becomes a gap.
    ///
    /// # Errors
    /// As for [`Self::containers`].
    pub fn lake<R: Read + Send>(
        &self,
        files: impl IntoIterator<Item = LakeFile<R>, IntoIter: Send>,
        threads: usize,
    ) -> Result<Tally> {
        let mut others = self.empty_tally();
        let data = files.into_iter().filter_map(|LakeFile { name, in_folder, input }| {
            let opened = input.and_then(|input| peek(&name, input));
            let start = opened.as_ref().ok().map(|(start, _)| &start[..]);
            match self.sort(&name, in_folder.as_deref(), start) {
                Sorted::Data => {
                    return Some((
                        name,
                        opened.map(|(start, rest)| Cursor::new(start).chain(rest)),
                    ));
                }
                Sorted::LeftOut(why) => others.leave_out(name, why),
                Sorted::Unknown => others.add_unread(
                    name,
                    "it is no container file, but it may hold records in another form",
                ),
            }
            None
        });
        let mut tally = self.containers(data, threads)?;
        tally.merge(others)?;
        Ok(tally)
    }

    /// `start` is `None` for a file that cannot be read.
    fn sort(&self, name: &str, in_folder: Option<&str>, start: Option<&[u8]>) -> Sorted {
        let own_name = file_name(name);
        let mut path = in_folder.unwrap_or(own_name).split('/');
        let is_compressed = start.is_some_and(container::is_compressed_as_a_whole);
        if path.clone().any(is_in_progress) {
            Sorted::LeftOut(NoData::InProgress)
        } else if path.clone().any(is_table_log) || self.is_manifest(name, start) {
            Sorted::LeftOut(NoData::TableMetadata)
        } else if start.is_some_and(Decoder::is_container) || is_compressed {
            Sorted::Data
        } else if is_checksum(own_name) || (path.any(is_marker) && !has_avro_extension(own_name)) {
            Sorted::LeftOut(NoData::Marker)
        } else if in_folder.is_none() || is_named_like_data(own_name) || start.is_none() {
            // The scan says what is wrong with it.
            Sorted::Data
        } else if start.is_some_and(is_other_format) {
            Sorted::LeftOut(NoData::OtherFormat)
        } else {
            Sorted::Unknown
        }
    }

    /// Iceberg keeps its lists of files in containers, beside the table's data.
    fn is_manifest(&self, name: &str, start: Option<&[u8]>) -> bool {
        let writer = start
            .filter(|_| is_in_metadata(name))
            .and_then(|start| Container::open(start).ok()?.writer().ok());
        writer.is_some_and(|writer| {
            matches!(writer.name(), Some("manifest_entry" | "manifest_file"))
                && writer.name() != self.proposal.name()
        })
    }
}

fn peek<R: Read>(name: &str, mut input: R) -> io::Result<(Vec<u8>, R)> {
    let length = if is_in_metadata(name) { MANIFEST_HEADER_BYTES } else { START_BYTES };
    let mut start = Vec::new();
    input.by_ref().take(length).read_to_end(&mut start)?;
    Ok((start, input))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_in_metadata(path: &str) -> bool {
    path.rsplit('/').nth(1) == Some("metadata")
}

/// What Hadoop, Spark, Hive, Flink and Confluent's HDFS sink write to before they commit.
fn is_in_progress(name: &str) -> bool {
    matches!(name, "_temporary" | "+tmp")
        || name.starts_with(".spark-staging")
        || name.starts_with(".hive-staging")
        || name.ends_with("._COPYING_")
        || (name.starts_with('.') && name.contains(".inprogress"))
}

fn is_table_log(name: &str) -> bool {
    matches!(name, ".hoodie" | "_delta_log" | "_spark_metadata")
}

fn is_checksum(name: &str) -> bool {
    name.ends_with(".crc") || name.ends_with("_$folder$") || name.starts_with("._")
}

/// As for Hadoop and Spark, `_day=1` is a partition.
fn is_marker(name: &str) -> bool {
    name.starts_with('.') || (name.starts_with('_') && !name.contains('='))
}

fn has_avro_extension(name: &str) -> bool {
    name.split('.').skip(1).any(|extension| extension.eq_ignore_ascii_case("avro"))
}

/// Such as `orders.avro` and `000001_0`. It counts whatever it holds, so that damage is never passed over.
fn is_named_like_data(name: &str) -> bool {
    has_avro_extension(name)
        || (!name.contains('.') && name.contains(|character: char| character.is_ascii_digit()))
}

/// Parquet, ORC, Iceberg's statistics, or text.
fn is_other_format(start: &[u8]) -> bool {
    let is_text = start.utf8_chunks().all(|chunk| {
        chunk.valid().chars().all(|character| !character.is_control() || character.is_whitespace())
    }) && start.utf8_chunks().nth(1).is_none();
    is_text || [&b"PAR1"[..], b"ORC", b"PFA1"].iter().any(|magic| start.starts_with(magic))
}
