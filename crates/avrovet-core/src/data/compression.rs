//! The codecs of container files.

use std::io::{self, Read, Write};

use crate::error::{Error, Result};
use crate::finding::words::vocabulary;
use crate::limits;
use crate::source::LimitPassed;
use crate::source::words::clipped;

vocabulary! {
    /// How the blocks of a new container file are compressed.
    #[derive(Default)]
    Compression, "codec" {
        /// Not at all.
        #[default]
        Null = "null",
        /// With deflate.
        Deflate = "deflate",
    }
}

impl Compression {
    pub(super) fn compress(self, block: Vec<u8>) -> io::Result<Vec<u8>> {
        if self == Self::Null {
            return Ok(block);
        }
        let mut encoder =
            flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(&block)?;
        encoder.finish()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Codec {
    Null,
    Deflate,
    Snappy,
    Zstandard,
    Bzip2,
    Xz,
}

impl Codec {
    pub(super) fn named(name: &str) -> Result<Self> {
        Ok(match name {
            "null" => Self::Null,
            "deflate" => Self::Deflate,
            "snappy" => Self::Snappy,
            "zstandard" => Self::Zstandard,
            "bzip2" => Self::Bzip2,
            "xz" => Self::Xz,
            _ => {
                return Err(Error::usage(format!(
                    "the codec `{}` is none of null, deflate, snappy, zstandard, bzip2 and xz",
                    clipped(name, 40)
                )));
            }
        })
    }

    /// `buffer` is scratch space that the result may live in.
    pub(super) fn decompress<'a>(
        self,
        block: &'a [u8],
        buffer: &'a mut Vec<u8>,
    ) -> Result<&'a [u8]> {
        buffer.clear();
        let mut fill = |stream: &mut dyn Read| {
            stream.take(limits::BLOCK_BYTES as u64 + 1).read_to_end(buffer).map(drop)
        };
        let filled = match self {
            Self::Null => return Ok(block),
            Self::Deflate => fill(&mut flate2::bufread::DeflateDecoder::new(block)),
            Self::Bzip2 => fill(&mut bzip2::bufread::MultiBzDecoder::new(block)),
            Self::Xz => fill(&mut lzma_rust2::XzReader::new(block, true)),
            Self::Zstandard => zstandard(block, buffer),
            Self::Snappy => {
                check_size(snap::raw::decompress_len(block).unwrap_or(0))?;
                snappy(block, buffer)
            }
        };
        filled.map_err(|error| {
            Error::data(format!("it cannot be decompressed ({error}); the file is damaged"))
        })?;
        check_size(buffer.len())?;
        Ok(buffer)
    }
}

pub(super) fn check_size(bytes: usize) -> Result<()> {
    Ok(LimitPassed::check(bytes, limits::BLOCK_BYTES, "bytes in one container block")?)
}

/// A block may hold several frames.
fn zstandard(mut block: &[u8], buffer: &mut Vec<u8>) -> io::Result<()> {
    while !block.is_empty() && buffer.len() <= limits::BLOCK_BYTES {
        let frame =
            ruzstd::decoding::StreamingDecoder::new(&mut block).map_err(io::Error::other)?;
        frame.take((limits::BLOCK_BYTES + 1 - buffer.len()) as u64).read_to_end(buffer)?;
    }
    Ok(())
}

fn snappy(block: &[u8], buffer: &mut Vec<u8>) -> io::Result<()> {
    let (compressed, checksum) =
        block.split_last_chunk().ok_or_else(|| io::Error::other("it has no checksum"))?;
    *buffer = snap::raw::Decoder::new().decompress_vec(compressed)?;
    if crc32fast::hash(buffer) == u32::from_be_bytes(*checksum) {
        Ok(())
    } else {
        Err(io::Error::other("its checksum is wrong"))
    }
}
