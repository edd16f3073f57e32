//! From the names that users give revisions to commits, and what to run where one is missing.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::process::Git;
use crate::files;

impl Git {
    pub(super) fn is_shallow(&self) -> bool {
        self.line(["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true")
    }

    pub(super) fn is_ancestor(&self, older: &str, newer: &str) -> bool {
        self.line(["merge-base", "--is-ancestor", older, newer]).is_ok()
    }

    pub(super) fn find(&self, revision: &str) -> Option<String> {
        self.line([
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &format!("{revision}^{{commit}}"),
        ])
        .ok()
    }

    /// A clone made for CI has `origin/main` but no `main`, and the one is meant by the other.
    pub(super) fn commit(&self, revision: &str) -> Result<String> {
        let remote = || self.find(&format!("{}/{revision}", self.remote_and_branch(revision).0));
        self.find(revision)
            .or_else(|| if revision.starts_with("HEAD") { None } else { remote() })
            .ok_or_else(|| {
                anyhow!("git knows no revision `{revision}` here; {}", self.remedy(revision))
            })
    }

    /// `None` before the first commit, for which a hook runs too.
    pub(super) fn merge_base(&self, revision: &str) -> Result<Option<String>> {
        if revision == "HEAD" && self.find("HEAD").is_none() {
            return Ok(None);
        }
        let theirs = self.commit(revision)?;
        let ours = self.commit("HEAD")?;
        self.line(["merge-base", &theirs, &ours]).map(Some).map_err(|_| {
            if self.is_shallow() {
                anyhow!("this shallow clone lacks the commit that `{revision}` and HEAD have in common; {}", self.deepening())
            } else {
                anyhow!("`{revision}` and HEAD have no commit in common; name the branch that this one is released from")
            }
        })
    }

    /// How to get the rest of a shallow clone.
    pub(super) fn deepening(&self) -> String {
        self.fetching(&self.remote_and_branch("").0)
    }

    fn remedy(&self, revision: &str) -> String {
        if self.find("HEAD").is_none() {
            return "there is no commit yet; make one with `git commit`".into();
        }
        let (remote, rest) = self.remote_and_branch(revision);
        let name = rest.split(['~', '^']).next().unwrap_or_default();
        let is_plain = name.starts_with(char::is_alphanumeric)
            && name
                .chars()
                .all(|character| character.is_alphanumeric() || "/._-".contains(character));
        let is_id = name.len() >= 7 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let wanted = match name {
            _ if is_id && name.len() >= 40 => format!(" {name}"),
            // A server takes no short id, so every branch is searched for it.
            _ if is_id => format!(" '+refs/heads/*:refs/remotes/{remote}/*'"),
            _ if !is_plain
                || name == "HEAD"
                || self.find(revision.split(['~', '^']).next().unwrap_or_default()).is_some() =>
            {
                String::new()
            }
            _ if rest == revision && !self.is_shallow() => format!(" {name}:{name}"),
            // This works for a tag as for a branch.
            _ => format!(" {name}:refs/remotes/{remote}/{name}"),
        };
        format!("check the name, or {}", self.fetching(&format!("{remote}{wanted}")))
    }

    /// The remote that `revision` starts with, or else the usual one, and the rest of it.
    fn remote_and_branch<'a>(&self, revision: &'a str) -> (String, &'a str) {
        let remotes = self.line(["remote"]).unwrap_or_default();
        for remote in remotes.lines() {
            if let Some(branch) =
                revision.strip_prefix(remote).and_then(|rest| rest.strip_prefix('/'))
            {
                return (remote.into(), branch);
            }
        }
        let usual = remotes.lines().find(|remote| *remote == "origin").or(remotes.lines().next());
        (usual.unwrap_or("origin").into(), revision)
    }

    fn fetching(&self, what: &str) -> String {
        let unshallow = if self.is_shallow() { " --unshallow" } else { "" };
        let is_here = files::absolute(Path::new(".")).starts_with(&self.root);
        let place = if is_here {
            String::new()
        } else {
            format!(" in {}", files::relative(&self.root).display())
        };
        format!("run `git fetch{unshallow} {what}`{place}")
    }
}
