//! Parsing Canonical Form and its fingerprints.

use sha2::Digest;

use super::{Kind, Schema, Type};

/// Digests of a schema's Parsing Canonical Form.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(into = "FingerprintsJson")]
#[cfg_attr(test, derive(ts_rs::TS), ts(as = "FingerprintsJson"))]
pub struct Fingerprints {
    crc64: u64,
    md5: [u8; 16],
    sha256: [u8; 32],
}

impl Fingerprints {
    pub(super) fn of(canonical: &str) -> Self {
        Self {
            crc64: crc64(canonical.as_bytes()),
            md5: md5::Md5::digest(canonical).into(),
            sha256: sha2::Sha256::digest(canonical).into(),
        }
    }

    /// CRC-64-AVRO, which single-object messages carry.
    pub fn crc64(&self) -> u64 {
        self.crc64
    }

    /// MD5.
    pub fn md5(&self) -> [u8; 16] {
        self.md5
    }

    /// SHA-256.
    pub fn sha256(&self) -> [u8; 32] {
        self.sha256
    }
}

#[derive(serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct FingerprintsJson {
    crc64: String,
    md5: String,
    sha256: String,
}

impl From<Fingerprints> for FingerprintsJson {
    fn from(Fingerprints { crc64, md5, sha256 }: Fingerprints) -> Self {
        Self { crc64: format!("{crc64:016x}"), md5: hex::encode(md5), sha256: hex::encode(sha256) }
    }
}

/// Avro's own variant, whose polynomial is also its starting value.
fn crc64(bytes: &[u8]) -> u64 {
    const POLYNOMIAL: u64 = 0xc15d_213a_a4d7_a795;
    let shift = |crc: u64, _| (crc >> 1) ^ (POLYNOMIAL * (crc & 1));
    let table: [u64; 256] = std::array::from_fn(|byte| (0..8).fold(byte as u64, shift));
    bytes.iter().fold(POLYNOMIAL, |crc, &byte| (crc >> 8) ^ table[usize::from(crc as u8 ^ byte)])
}

pub(super) fn form(schema: &Schema) -> String {
    let mut text = String::new();
    write(schema.root(), &mut vec![false; schema.type_count()], &mut text);
    text
}

fn write(ty: Type<'_>, written: &mut [bool], out: &mut String) {
    let separator = |position: usize| if position > 0 { "," } else { "" };
    if ty.is_named() {
        if std::mem::replace(&mut written[ty.id.index()], true) {
            return out.extend(["\"", ty.full_name(), "\""]);
        }
        out.extend([r#"{"name":""#, ty.full_name(), r#"","type":""#, ty.kind().word(), "\","]);
    }
    match ty.kind() {
        Kind::Record => {
            out.push_str(r#""fields":["#);
            for (position, field) in ty.fields().enumerate() {
                out.extend([separator(position), r#"{"name":""#, field.name(), r#"","type":"#]);
                write(field.ty(), written, out);
                out.push('}');
            }
            out.push_str("]}");
        }
        Kind::Enum => {
            out.push_str(r#""symbols":["#);
            for (position, symbol) in ty.symbols().iter().enumerate() {
                out.extend([separator(position), "\"", symbol.as_str(), "\""]);
            }
            out.push_str("]}");
        }
        Kind::Fixed => out.extend([r#""size":"#, itoa::Buffer::new().format(ty.size()), "}"]),
        Kind::Array | Kind::Map => {
            out.push_str(if ty.is(Kind::Array) {
                r#"{"type":"array","items":"#
            } else {
                r#"{"type":"map","values":"#
            });
            write(ty.item(), written, out);
            out.push('}');
        }
        Kind::Union => {
            out.push('[');
            for (position, branch) in ty.branches().enumerate() {
                out.push_str(separator(position));
                write(branch, written, out);
            }
            out.push(']');
        }
        primitive => out.extend(["\"", primitive.word(), "\""]),
    }
}
