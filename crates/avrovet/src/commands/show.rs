//! `fingerprint` and `bundle`.

use avrovet_core::{Format, printable};
use avrovet_project::Project;
use serde_json::json;

use crate::arguments::{Bundle, Fingerprint};
use crate::failure::Result;
use crate::output::{self, Status};
use crate::wording;

const NOT_AN_ID: &str = "A fingerprint is not the registry's schema id. It leaves out defaults, docs, aliases and logical types.";

pub(super) fn fingerprint(arguments: &Fingerprint) -> Result<Status> {
    let project = Project::open(arguments.project.options())?;
    let parsed = match arguments.target {
        Some(target) => project.schema_for(&arguments.file, target)?,
        None => Ok(project.schema(&arguments.file)?),
    };
    let schema = match parsed {
        Ok(schema) => schema,
        Err(report) => {
            output::tell(&report.worded(wording::of_core).render(Format::Text));
            return Ok(Status::Failed);
        }
    };
    let canonical = schema.canonical_form();
    let fingerprints = schema.fingerprints();
    let crc64 = format!("{:016x}", fingerprints.crc64());
    let md5 = hex::encode(fingerprints.md5());
    let sha256 = hex::encode(fingerprints.sha256());
    let shown = printable(&canonical);
    super::print(&match arguments.format {
        Format::Json => format!(
            "{:#}\n",
            json!({"canonical": canonical, "crc64": crc64, "md5": md5, "sha256": sha256})
        ),
        Format::Csv => format!(
            "canonical,crc64,md5,sha256\n\"{}\",{crc64},{md5},{sha256}\n",
            shown.replace('"', "\"\"")
        ),
        Format::Markdown => format!(
            "```json\n{shown}\n```\n\n- CRC-64-AVRO: `{crc64}`\n- MD5: `{md5}`\n- SHA-256: `{sha256}`\n\n{NOT_AN_ID}\n"
        ),
        _ => format!(
            "canonical  {shown}\ncrc64      {crc64}\nmd5        {md5}\nsha256     {sha256}\n\n{NOT_AN_ID}\n"
        ),
    })
}

pub(super) fn bundle(arguments: Bundle) -> Result<Status> {
    let mut options = arguments.project.options();
    options.refs.extend(arguments.others);
    let schema = Project::open(options)?.schema(&arguments.file)?;
    let text = if arguments.pretty { schema.bundle_indented() } else { schema.bundle() + "\n" };
    output::print_verbatim(&text)?;
    Ok(Status::Passed)
}
