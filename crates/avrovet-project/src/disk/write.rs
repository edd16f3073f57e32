//! Replacing files: each in one step, with its owner and permissions, or not at all.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use tempfile::TempPath;

use crate::error::{Error, Result};
use crate::interrupts;

/// The new content of a file, which takes the file's place in one step when it is finished.
///
/// If it is dropped before that, the file stays as it was. A link keeps pointing at the file.
#[derive(Debug)]
pub struct NewFile {
    target: Target,
    /// Writing can take long, so it goes to a file without a name, which no signal can leave behind.
    content: BufWriter<File>,
}

impl NewFile {
    /// The file need not exist.
    ///
    /// # Errors
    /// If it is read-only, or its folder cannot be written.
    pub fn create(path: &Path) -> std::result::Result<Self, Error> {
        let target = Target::new(path)?;
        let content = tempfile::tempfile_in(target.folder()).map_err(cannot_write(path))?;
        Ok(Self { target, content: BufWriter::new(content) })
    }

    /// Puts what has been written in the file's place, with the file's owner and permissions.
    ///
    /// # Errors
    /// If that fails. The file is then as it was.
    pub fn finish(mut self) -> std::result::Result<(), Error> {
        // Seeking writes the buffer out first.
        self.content.rewind().map_err(cannot_write(&self.target.given))?;
        interrupts::deferred(|| {
            self.target.replace_with(self.target.draft(self.content.get_mut())?)
        })
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.content.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.content.flush()
    }
}

/// Like [`NewFile`], for a text at hand.
pub(crate) fn write_text(path: &Path, text: &str) -> Result<()> {
    let target = Target::new(path)?;
    interrupts::deferred(|| target.replace_with(target.draft(&mut text.as_bytes())?))
}

/// A file's text as it was checked, and as it should be.
pub(crate) struct Rewrite {
    pub(crate) path: PathBuf,
    pub(crate) before: String,
    pub(crate) after: String,
}

/// Each keeps its encoding. No file is replaced before the new text of all is on the disk.
pub(crate) fn rewrite_all(rewrites: &[Rewrite]) -> Result<()> {
    interrupts::deferred(|| {
        let mut drafts = Vec::new();
        for rewrite in rewrites {
            let prepare = || {
                let target = Target::new(&rewrite.path)?;
                Ok((target.draft(&mut &rewrite.encoded()?[..])?, target))
            };
            drafts.push(prepare().map_err(|cause| Error::NoneWritten(Box::new(cause)))?);
        }
        for (done, (draft, target)) in drafts.into_iter().enumerate() {
            target.replace_with(draft).map_err(|cause| {
                let written: Vec<String> =
                    rewrites[..done].iter().map(|done| done.path.display().to_string()).collect();
                if written.is_empty() {
                    Error::NoneWritten(cause.into())
                } else {
                    Error::SomeWritten { written, cause: cause.into() }
                }
            })?;
        }
        Ok(())
    })
}

impl Rewrite {
    fn encoded(&self) -> Result<Vec<u8>> {
        let current = std::fs::read(&self.path).map_err(|cause| {
            avrovet_subjects::Error::unreadable(self.path.display().to_string(), cause)
        })?;
        let encoding = Encoding::for_bom(&current).map_or(UTF_8, |(encoding, _)| encoding);
        if encoding.decode_without_bom_handling(&current).0 != self.before {
            return Err(Error::ChangedMeanwhile(self.path.clone()));
        }
        let units = self.after.encode_utf16();
        Ok(match encoding {
            _ if encoding == UTF_16LE => units.flat_map(u16::to_le_bytes).collect(),
            _ if encoding == UTF_16BE => units.flat_map(u16::to_be_bytes).collect(),
            _ => self.after.as_bytes().into(),
        })
    }
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |cause| Error::Unwritable { path: path.into(), cause }
}

/// A file that may be written.
#[derive(Debug)]
struct Target {
    given: PathBuf,
    /// Behind any links.
    path: PathBuf,
    existing: Option<Metadata>,
}

impl Target {
    fn new(given: &Path) -> Result<Self> {
        let path = given.canonicalize().unwrap_or_else(|_| super::paths::absolute(given));
        let existing = path.metadata().ok();
        // Putting another file in its place asks only the folder's permission, so the file's is checked here.
        match &existing {
            Some(existing) if !existing.is_file() => {
                return Err(cannot_write(given)(io::Error::other("it is no ordinary file")));
            }
            Some(existing) if existing.permissions().readonly() => {
                return Err(cannot_write(given)(io::Error::other("it is read-only")));
            }
            Some(_) => _ = File::options().append(true).open(&path).map_err(cannot_write(given))?,
            None => {}
        }
        Ok(Self { given: given.into(), path, existing })
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// The new file beside the old one. It is removed when dropped.
    fn draft(&self, content: &mut impl Read) -> Result<TempPath> {
        let mut write = || {
            // Unlike a temporary file's, the permissions of a file made this way follow the umask.
            let mut draft =
                tempfile::Builder::new().make_in(self.folder(), |path| File::create_new(path))?;
            if let Some(existing) = &self.existing {
                keep_owner(draft.as_file(), existing).map_err(|cause| {
                    io::Error::other(format!("a new file cannot be given its owner: {cause}"))
                })?;
                draft.as_file().set_permissions(existing.permissions())?;
            }
            io::copy(content, draft.as_file_mut())?;
            draft.as_file().sync_all()?;
            io::Result::Ok(draft.into_temp_path())
        };
        write().map_err(cannot_write(&self.given))
    }

    fn replace_with(&self, draft: TempPath) -> Result<()> {
        draft
            .persist(&self.path)
            .map_err(|failure| failure.error)
            .map_err(cannot_write(&self.given))
    }
}

#[cfg(unix)]
fn keep_owner(file: &File, existing: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let own = file.metadata()?;
    if (own.uid(), own.gid()) == (existing.uid(), existing.gid()) {
        return Ok(());
    }
    fchown(file, Some(existing.uid()), Some(existing.gid()))
}

/// Elsewhere a new file takes its access rules from its folder.
#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}
