//! What several formats say in the same words. Names stand in backticks.

use crate::diff::{Change, Deployment, Diff, Impact};
use crate::finding::{Direction, Finding, LeftOut, Patch, Reader, Reason, Severity};
use crate::hint::{Hint, OWN_WORDING, Wording};
use crate::history::{Log, LogEntry, Mode};
use crate::review::{Report, Review, SubjectStatus};
use crate::source::words::{count, grouped, list, names};

pub(super) const EVIDENCE: &str = "A local result is evidence: keep the registry's own check, and tests with your real serializers, in the release path.";
pub(super) const NOT_AN_ID: &str = "A fingerprint is not the registry's schema id.";

/// For a check that passes although registering would fail, as after an accepted break.
pub(super) fn refusal(review: &Review) -> Option<String> {
    let answer = review.registry().filter(|_| review.audit.is_none())?;
    let is_refused = matches!(
        review.status,
        SubjectStatus::New | SubjectStatus::Changed | SubjectStatus::Unchecked
    ) && (!answer.accepts
        || answer.server.as_ref().is_some_and(|server| !server.accepts));
    (is_refused && !review.is_blocked()).then(|| {
        format!("the registry will still refuse `{}`. {}", review.subject.name(), registry(review))
    })
}

/// The verdict, with a warning if there is a gap or a [`refusal`].
pub(super) fn headline(report: &Report) -> String {
    let verdict = report.verdict().as_str();
    if report.has_gaps() {
        return format!("{verdict}, and something was not checked");
    }
    let refused = report.reviews.iter().filter(|review| refusal(review).is_some());
    match names(refused.map(|review| review.subject.name())) {
        refused if refused.is_empty() || report.is_blocked() => verdict.into(),
        refused => format!("{verdict}, but the registry will still refuse {refused}"),
    }
}

/// The title of a finding's fix, and how to apply it. A front end's way to apply fixes does not
/// reach the old breaks that an audit finds.
pub(super) fn fix(finding: &Finding, patch: &Patch, wording: Wording) -> String {
    let how = Hint::ApplyFix(patch.safety()).worded(if finding.origin.is_some() {
        OWN_WORDING
    } else {
        wording
    });
    match patch.risk() {
        None => format!("{} (checked; {how})", patch.title),
        Some(risk) => format!("{} (a guess: {risk}. {how})", patch.title),
    }
}

/// `1 critical, 2 info`.
pub(super) fn counts(report: &Report) -> String {
    counted(|severity| report.count(severity))
}

pub(super) fn counted(count: impl Fn(Severity) -> usize) -> String {
    let found = Severity::ALL.iter().rev().filter(|severity| count(**severity) > 0);
    let counts: Vec<String> =
        found.map(|severity| format!("{} {severity}", grouped(count(*severity) as u64))).collect();
    if counts.is_empty() { "no findings".into() } else { counts.join(", ") }
}

pub(super) fn subjects(report: &Report) -> String {
    count(report.reviews.len(), "subject")
}

/// What was looked at: a subject's name, or how many there were.
pub(super) fn scope(report: &Report) -> String {
    let having = |status| report.reviews.iter().filter(|review| review.status == status).count();
    let blocked = report.reviews.iter().filter(|review| review.is_blocked()).count();
    match (&report.reviews[..], report.is_check()) {
        ([only], true) => format!("`{}` under {}", only.subject.name(), only.policy.mode),
        ([only], false) => {
            format!("`{}` for the target {}", only.subject.source().name(), only.policy.target)
        }
        (_, true) if report.is_audit() => {
            let share = if blocked > 0 { format!("{blocked} of ") } else { String::new() };
            match having(SubjectStatus::Unread) {
                0 => format!("{share}{}", subjects(report)),
                unread => format!("{share}{} ({unread} could not be read)", subjects(report)),
            }
        }
        (all, false) if blocked == 0 => count(all.len(), "schema"),
        (all, false) => format!("{blocked} of {}", count(all.len(), "schema")),
        (all, true) => {
            let standings = [
                (SubjectStatus::Changed, "changed"),
                (SubjectStatus::New, "new"),
                (SubjectStatus::Removed, "deleted"),
                (SubjectStatus::Unchanged, "unchanged"),
                (SubjectStatus::Unchecked, "unchecked"),
            ];
            let parts = standings
                .iter()
                .filter(|(status, _)| having(*status) > 0)
                .map(|(status, word)| format!("{} {word}", grouped(having(*status) as u64)));
            let share = if blocked > 0 { format!("{blocked} of ") } else { String::new() };
            format!(
                "{share}{} ({})",
                count(all.len(), "subject"),
                parts.collect::<Vec<_>>().join(", ")
            )
        }
    }
}

/// `backward, against versions 1 and 2`; empty for a finding about one schema.
pub(super) fn reach(finding: &Finding) -> String {
    let Some(direction) = finding.direction else { return String::new() };
    match &finding.versions[..] {
        [] => direction.to_string(),
        [only] => format!("{direction}, against version {only}"),
        [first, .., last] if finding.versions.len() > 5 => format!(
            "{direction}, against {} versions from {first} to {last}",
            finding.versions.len()
        ),
        versions => format!("{direction}, against versions {}", list(versions, "and")),
    }
}

/// Everything that follows a finding's message, as labels and texts.
pub(super) fn details(finding: &Finding, names_subjects: bool) -> Vec<(&'static str, String)> {
    let mut details = Vec::new();
    if names_subjects && !finding.subjects.is_empty() {
        details.push((
            if finding.subjects.len() == 1 { "subject" } else { "subjects" },
            names(&finding.subjects),
        ));
    }
    if !finding.consumers.is_empty() {
        let consumers =
            finding.consumers.iter().map(|harmed| consumer(&harmed.name, harmed.owner.as_deref()));
        details.push((if finding.gap { "consumer" } else { "harms" }, list(consumers, "and")));
    }
    if let Some(origin) = &finding.origin {
        let brought = origin
            .version
            .as_deref()
            .map_or("a change that is not yet released".into(), |version| {
                dated(version, origin.date.as_deref())
            });
        details.push(("brought by", brought));
        if finding.direction == Some(Direction::Backward) {
            let replay =
                origin.replays_from.as_ref().map_or(
                    "data of the newest released version meets this break".into(),
                    |version| format!("data from version {version} on does not meet this break"),
                );
            details.push(("replay", replay));
        }
    }
    details.extend(finding.observed.as_ref().map(|observed| ("data", observed.summary.clone())));
    details.extend(finding.witness.as_ref().map(|witness| ("witness", witness.summary.clone())));
    details.extend(finding.no_witness.map(|reason| ("no witness", reason.into())));
    details.push(match &finding.accepted {
        Some(accepted) => {
            ("accepted", format!("{} (otherwise {})", accepted.reason, accepted.severity))
        }
        None => ("action", finding.action.to_string()),
    });
    details
}

/// Its name, and then its owner.
pub(super) fn consumer(name: &str, owner: Option<&str>) -> String {
    owner.map_or(format!("`{name}`"), |owner| format!("`{name}` (owner `{owner}`)"))
}

/// What each of these readers is, and its name.
pub(super) fn readers(readers: impl IntoIterator<Item = Reader>) -> String {
    list(
        readers.into_iter().map(|reader| format!("{} (`{reader}`)", reader.profile().title)),
        "and",
    )
}

/// For whom a diff's order of deployment holds, and for whom a safe change is safe.
pub(super) fn holds_for(diff: &Diff) -> String {
    let holding = diff.holds_for();
    let others = readers(Reader::OF_DIFFS.into_iter().filter(|reader| !holding.contains(reader)));
    if others.is_empty() {
        readers(holding)
    } else {
        format!("{}; not for {others}", readers(holding))
    }
}

/// `version 3, of 2024-03-01`.
fn dated(version: &str, date: Option<&str>) -> String {
    date.map_or(format!("version {version}"), |date| format!("version {version}, of {date}"))
}

/// A finding as plain lines, for a CI system's own display.
pub(super) fn plain(finding: &Finding, names_subjects: bool, wording: Wording) -> String {
    let reach = Some(reach(finding))
        .filter(|reach| !reach.is_empty())
        .map_or(String::new(), |reach| format!(" ({reach})"));
    let path = if finding.path.is_empty() { String::new() } else { format!("{}: ", finding.path) };
    let fix = finding.fix.as_ref().map(|patch| ("fix", fix(finding, patch, wording)));
    let details = details(finding, names_subjects)
        .into_iter()
        .chain(fix)
        .map(|(label, text)| format!("{label}: {text}"));
    let lines = std::iter::once(format!("{path}{}{reach}", finding.message)).chain(details);
    lines.map(|line| crate::source::printable(&line).into_owned()).collect::<Vec<_>>().join("\n")
}

pub(super) fn registry(review: &Review) -> String {
    let Some(checked) = &review.checked else { return String::new() };
    let answer = &checked.answer;
    let server = answer.server.as_ref().map_or(String::new(), |server| {
        let verb = if server.accepts { "accepts" } else { "refuses" };
        format!(" Asked itself, the server {verb} it.")
    });
    if is_let_through(review) {
        return format!("{}.{server}", registry_in_short(review));
    }
    format!("{}: {}.{server}", registry_in_short(review), answer.reason)
}

/// Without the reason.
pub(super) fn registry_in_short(review: &Review) -> String {
    let Some(checked) = &review.checked else { return String::new() };
    let basis = if checked.history.is_from_commits { ", by its git history" } else { "" };
    let warning = if is_let_through(review) { ", and so will not stop this" } else { "" };
    format!("{} {} it{basis}{warning}", checked.answer.release, checked.registry_verb())
}

/// Beside a blocker, the registry's reason for accepting would read like a pass.
fn is_let_through(review: &Review) -> bool {
    review.checked.as_ref().is_some_and(|checked| {
        let is_refused = checked.answer.server.as_ref().is_some_and(|server| !server.accepts);
        checked.answer.accepts
            && !checked.answer.is_known
            && !checked.is_in_doubt()
            && !is_refused
            && review.is_blocked()
    })
}

pub(super) fn passing_modes(review: &Review) -> String {
    let Some(checked) = &review.checked else { return String::new() };
    match review.passing_modes() {
        [] => "none".into(),
        all if all.len() == Mode::ALL.len() => "all seven".into(),
        modes => {
            let undecided =
                if checked.history.is_partial && !modes.iter().any(|mode| mode.is_transitive()) {
                    " (older versions were not read, so transitive modes are undecided)"
                } else {
                    ""
                };
            format!(
                "{}{undecided}",
                modes.iter().map(|mode| mode.as_str()).collect::<Vec<_>>().join(", ")
            )
        }
    }
}

/// A change can bring several versions of one subject, each in its own file.
pub(super) fn repeated_names(reviews: &[Review]) -> foldhash::HashSet<&str> {
    let mut seen = foldhash::HashSet::default();
    reviews.iter().map(|review| review.subject.name()).filter(|name| !seen.insert(*name)).collect()
}

pub(super) fn status(review: &Review, repeated_names: &foldhash::HashSet<&str>) -> String {
    let mut own: String = match review.status {
        SubjectStatus::New => "new".into(),
        SubjectStatus::Changed => review.policy.mode.to_string(),
        SubjectStatus::Unchanged => "unchanged".into(),
        SubjectStatus::Removed => "deleted".into(),
        SubjectStatus::Unread => "unread".into(),
        SubjectStatus::Unchecked => "unchecked".into(),
    };
    if repeated_names.contains(review.subject.name()) {
        own += &format!(", in `{}`", review.subject.source().name());
    }
    review.moved_from.as_ref().map_or(own.clone(), |file| format!("{own}, moved from `{file}`"))
}

/// Whether a report of many subjects gives this one a line.
pub(super) fn is_news(review: &Review) -> bool {
    review.checked.is_some()
        && (review.status != SubjectStatus::Unchanged
            || review.moved_from.is_some()
            || review.is_blocked())
}

pub(super) fn all_notes(report: &Report) -> Vec<String> {
    let mut seen = foldhash::HashSet::default();
    let notes = report.reviews.iter().flat_map(Review::notes);
    let mut all: Vec<String> = notes.filter(|note| seen.insert(*note)).map(String::from).collect();
    let baseline = report.reviews.iter().find_map(|review| review.policy.baseline.as_ref());
    if let Some(baseline) = baseline.filter(|_| report.known_breaks > 0) {
        all.insert(
            0,
            format!(
                "{} in {} did not block.",
                count(report.known_breaks, "known break"),
                baseline.file_name()
            ),
        );
    }
    if !report.skipped().is_empty() {
        let mut by_type = std::collections::BTreeMap::<&str, usize>::new();
        for skipped in report.skipped() {
            *by_type.entry(&skipped.schema_type).or_default() += 1;
        }
        let counts = by_type
            .iter()
            .map(|(schema_type, number)| count(*number, &format!("{schema_type} subject")));
        all.insert(0, format!("Skipped {}: avrovet reads only Avro.", list(counts, "and")));
    }
    all.extend(left_out(report));
    if report.unchecked_fixes() > 0 {
        let more = count(report.unchecked_fixes(), "more finding");
        all.push(format!(
            "{more} may have a fix, but a report checks only so many. {}",
            Hint::FixAll.worded(report.wording)
        ));
    }
    if report.unlisted > 0 {
        let more = count(report.unlisted, "more finding");
        all.push(format!("{more} not listed; {}.", Hint::RaiseLimit.worded(report.wording)));
    }
    all
}

/// One sentence for each reason. What the request itself leaves out is no news.
fn left_out(report: &Report) -> Vec<String> {
    const NAMED: usize = 3;
    let mut by_reason =
        indexmap::IndexMap::<&Reason, Vec<&str>, foldhash::fast::RandomState>::default();
    for LeftOut { what, why } in &report.left_out {
        if !matches!(
            why,
            Reason::NotAskedFor
                | Reason::Released
                | Reason::NotAvro(_)
                | Reason::Marker
                | Reason::OfConsumer(_)
        ) {
            by_reason.entry(why).or_default().push(what);
        }
    }
    let sentence = |(why, all): (&Reason, Vec<&str>)| {
        let more =
            (all.len() > NAMED).then(|| format!("{} more", grouped((all.len() - NAMED) as u64)));
        let named = all.iter().take(NAMED).map(|what| format!("`{what}`")).chain(more);
        LeftOut::new(list(named, "and"), why.clone()).to_string()
    };
    by_reason.into_iter().map(sentence).collect()
}

pub(super) fn breaks(change: &Change) -> String {
    list(&change.breaks, "and")
}

/// `3 changes: 1 breaking, 2 safe`.
pub(super) fn change_counts(diff: &Diff) -> String {
    let having =
        |impact: &Impact| diff.changes.iter().filter(|change| change.impact == *impact).count();
    let parts: Vec<String> = Impact::ALL
        .iter()
        .rev()
        .filter(|impact| having(impact) > 0)
        .map(|impact| format!("{} {impact}", grouped(having(impact) as u64)))
        .collect();
    match diff.changes.len() {
        0 => "No changes".into(),
        all if all > diff.listed => format!(
            "{}: {} ({} listed; {})",
            count(all, "change"),
            parts.join(", "),
            diff.listed,
            Hint::RaiseLimit.worded(diff.wording)
        ),
        all => format!("{}: {}", count(all, "change"), parts.join(", ")),
    }
}

pub(super) fn directions(diff: &Diff) -> String {
    if let Some(first) = diff.invalid().first() {
        let refusing = list(diff.invalidity.refusing().map(|registry| registry.title()), "and");
        let more = match diff.invalid().len() - 1 {
            0 => String::new(),
            others => format!(", and {}", count(others, "more fault")),
        };
        return format!(
            "the new schema is invalid, and refused by {refusing} under any mode ({} at {}{more})",
            first.rule.id(),
            first.location
        );
    }
    let word = |direction| if diff.is_compatible(direction) { "passes" } else { "fails" };
    format!(
        "backward (new reads old) {}; forward (old reads new) {}",
        word(Direction::Backward),
        word(Direction::Forward)
    )
}

/// Who must deploy first, without the reason.
pub(super) fn deployment_in_short(deployment: Deployment) -> &'static str {
    match deployment {
        Deployment::Either => "any order",
        Deployment::ConsumersFirst => "consumers first",
        Deployment::ProducersFirst => "producers first",
        Deployment::Neither => "no order is safe",
    }
}

/// `3 versions`, and how many of them changed what was asked about.
pub(super) fn log_scope(log: &Log) -> String {
    let versions = count(log.versions, "version");
    match &log.path {
        Some(path) => {
            format!("`{path}` changed in {} of {versions} of `{}`", log.entries.len(), log.subject)
        }
        None => format!("`{}` has {versions}", log.subject),
    }
}

pub(super) fn log_verdict(entry: &LogEntry) -> String {
    let Some(deployment) = entry.deployment else { return "the first version".into() };
    let word = |passes| if passes == Some(true) { "passes" } else { "fails" };
    format!(
        "backward {}, forward {}; deploy: {}",
        word(entry.backward),
        word(entry.forward),
        deployment_in_short(deployment)
    )
}

pub(super) fn deployment(diff: &Diff) -> &'static str {
    match diff.deployment() {
        Deployment::Either => "either: producers and consumers can upgrade in any order",
        Deployment::ConsumersFirst => {
            "consumers first: old consumers throw on new data, misread it or lose values of it"
        }
        Deployment::ProducersFirst => {
            "producers first: new consumers throw on old data, misread it or lose values of it, so drain that before they upgrade"
        }
        Deployment::Neither => {
            "neither: each side throws on the other's data, misreads it or loses values of it; add new fields beside the old ones, or use a new topic"
        }
    }
}
