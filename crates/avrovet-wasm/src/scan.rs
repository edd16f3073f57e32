//! Scanning dropped container files, which stay on the disk and are read a piece at a time.

use std::io::{self, Read};

use avrovet_core::{Decoder, LakeFile, LeftOut, Schema};
use avrovet_subjects::{Result, scan_of};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::check::CheckRequest;

#[wasm_bindgen]
extern "C" {
    /// The worker's own. Returns how many bytes it has put into `buffer`, or -1 if it cannot read.
    #[wasm_bindgen(js_name = readDroppedFile)]
    fn read_dropped_file(file: usize, offset: f64, buffer: &mut [u8]) -> i32;
}

struct DroppedFile {
    position: usize,
    offset: u64,
}

impl Read for DroppedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = usize::try_from(read_dropped_file(self.position, self.offset as f64, buffer))
            .map_err(|_| io::Error::other("the browser cannot read the file; drop it again"))?;
        self.offset += length as u64;
        Ok(length)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ScanRequest {
    check: CheckRequest,
    /// Those that the worker holds, in its order.
    files: Vec<StoredFile>,
    shows_values: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct StoredFile {
    name: String,
    /// Its path in the folder that was dropped.
    in_folder: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct ScanAnswer {
    /// For the request of a check. There is none if the proposal cannot be parsed.
    tally: Option<String>,
    #[cfg_attr(test, ts(type = "Array<LeftOut>"))]
    left_out: Vec<LeftOut>,
    /// The first of the files that may hold records and were not read. The report has their gap.
    unread: Vec<String>,
}

impl ScanRequest {
    /// The counts do not depend on the history, so a fault in that does not stop a scan.
    pub(crate) fn run(self) -> Result<ScanAnswer> {
        let mut files: Vec<(StoredFile, usize)> = self.files.into_iter().zip(0..).collect();
        files.sort_by(|(left, _), (right, _)| left.name.cmp(&right.name));
        let open = |position| DroppedFile { position, offset: 0 };
        let headers = files.iter().flat_map(|(_, own)| Decoder::container_schema("", open(*own)));
        let mut outcome = self.check.of_schemas("", true)?;
        let review = outcome.subject_of_data(headers.flat_map(|text| Schema::parse(&text)))?;
        let Some(scan) = scan_of(review)? else {
            return Ok(ScanAnswer { tally: None, left_out: Vec::new(), unread: Vec::new() });
        };
        let files = files.into_iter().map(|(StoredFile { name, in_folder }, position)| LakeFile {
            name,
            in_folder,
            input: Ok(open(position)),
        });
        let tally = scan.show_values(self.shows_values).lake(files, 1)?;
        Ok(ScanAnswer {
            left_out: tally.left_out().collect(),
            unread: tally.unread().map(String::from).collect(),
            tally: Some(tally.to_json()),
        })
    }
}
