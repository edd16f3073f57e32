//! From the names that users give revisions to commits, and what to run where one is missing.

use crate::error::{Error, Result};
use crate::process::Git;
use crate::repository::Repository;

impl Repository {
    /// The id of the commit that a user calls so.
    ///
    /// # Errors
    /// If there is none.
    pub fn commit(&self, revision: &str) -> Result<String> {
        self.git.commit(revision)
    }

    /// The last commit that HEAD has in common with this revision. `None` for `HEAD` before the first commit.
    ///
    /// # Errors
    /// If there is none.
    pub fn merge_base(&self, revision: &str) -> Result<Option<String>> {
        self.git.merge_base(revision)
    }

    /// The branch that it is released from. The remote's comes first, since that is what a pull
    /// request is compared with.
    pub fn default_branch(&self) -> Option<&'static str> {
        const USUAL: [&str; 7] =
            ["origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk", "develop"];
        // In a clone of a working copy, `origin/HEAD` is whatever was checked out there.
        let branch = |name| self.git.line(["symbolic-ref", "--quiet", "--short", name]).ok();
        let is_topic = branch("HEAD").is_some_and(|own| {
            !USUAL.contains(&&*own)
                && branch("refs/remotes/origin/HEAD") == Some(format!("origin/{own}"))
        });
        let likelier = ["origin/main", "origin/master"].into_iter().filter(|_| is_topic);
        let usual = likelier.chain(USUAL).find(|branch| self.git.find(branch).is_some());
        usual.or_else(|| self.git.find("HEAD").is_none().then_some("HEAD"))
    }

    /// The day on which a commit was made.
    pub fn date(&self, commit: &str) -> Option<String> {
        self.git.line(["log", "-1", "--no-show-signature", "--format=%cs", commit, "--"]).ok()
    }

    /// If it lacks commits between `newest` and `cut`, or the first: the advice on how to get them.
    pub fn missing_history(&self, newest: &str, cut: Option<&str>) -> Option<String> {
        let reaches = |cut| self.git.line(["merge-base", "--is-ancestor", cut, newest]).is_ok();
        (self.git.is_shallow() && !cut.is_some_and(reaches)).then(|| self.git.deepening())
    }
}

impl Git {
    fn is_shallow(&self) -> bool {
        self.line(["rev-parse", "--is-shallow-repository"]).is_ok_and(|answer| answer == "true")
    }

    pub(crate) fn find(&self, revision: &str) -> Option<String> {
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
    fn commit(&self, revision: &str) -> Result<String> {
        let remote = || self.find(&format!("{}/{revision}", self.remote_and_branch(revision).0));
        self.find(revision)
            .or_else(|| if revision.starts_with("HEAD") { None } else { remote() })
            .ok_or_else(|| Error::NoRevision {
                revision: revision.into(),
                remedy: self.remedy(revision),
            })
    }

    /// `None` before the first commit, for which a hook runs too.
    fn merge_base(&self, revision: &str) -> Result<Option<String>> {
        if revision == "HEAD" && self.find("HEAD").is_none() {
            return Ok(None);
        }
        let theirs = self.commit(revision)?;
        let ours = self.commit("HEAD")?;
        self.line(["merge-base", &theirs, &ours]).map(Some).map_err(|_| {
            if self.is_shallow() {
                Error::ShallowMergeBase { revision: revision.into(), remedy: self.deepening() }
            } else {
                Error::NoMergeBase(revision.into())
            }
        })
    }

    /// How to get the rest of a shallow clone.
    fn deepening(&self) -> String {
        self.fetching(&self.remote_and_branch("").0)
    }

    fn remedy(&self, revision: &str) -> String {
        if self.find("HEAD").is_none() {
            return "there is no commit yet; make one with `git commit`".into();
        }
        if self.line(["remote"]).unwrap_or_default().is_empty() {
            return "check the name; this repository has no remote to fetch it from".into();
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
        let here = std::env::current_dir().unwrap_or_default();
        let way = pathdiff::diff_paths(&self.root, &here).filter(|_| !here.starts_with(&self.root));
        let place = way.map_or(String::new(), |way| format!(" in {}", way.display()));
        format!("run `git fetch{unshallow} {what}`{place}")
    }
}
