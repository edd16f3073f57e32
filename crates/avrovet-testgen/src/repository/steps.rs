//! What teams do to a repository. Each step says what it did, or nothing if it does not apply.

use fastrand::Rng;

use super::model::{FOLDERS, Field, File, Naming, World, pick};
use super::{Files, Planted};

type Step = fn(&mut World, usize, &mut Rng) -> Option<String>;

const STEPS: [Step; 9] = [
    add_field,
    add_field,
    rename_file,
    move_file,
    rename_type,
    into_idl,
    move_record,
    use_sibling,
    into_versions,
];

/// One step that harms no consumer.
pub(super) fn harmless(world: &mut World, rng: &mut Rng) -> Option<String> {
    world.counter += 1;
    (0..10).find_map(|_| pick(rng, &STEPS)(world, rng.usize(..world.files.len()), rng))
}

fn add_field(world: &mut World, file: usize, rng: &mut Rng) -> Option<String> {
    let records = &mut world.files[file].records;
    let position = rng.usize(..records.len());
    records[position].fields.push(Field::optional(&format!("note{}", world.counter), "string"));
    Some(format!("{} gains a field", records[position].name))
}

fn rename_file(world: &mut World, file: usize, _: &mut Rng) -> Option<String> {
    let file = Some(&mut world.files[file])
        .filter(|file| world.settings.naming != Naming::ByFile && file.versions.is_none())?;
    let old = std::mem::replace(&mut file.stem, format!("renamed{}", world.counter));
    Some(format!("the file {old} becomes {}", file.stem))
}

fn move_file(world: &mut World, file: usize, rng: &mut Rng) -> Option<String> {
    let file = &mut world.files[file];
    file.folder = pick(rng, &FOLDERS);
    Some(format!("the file {} moves to {}", file.stem, file.folder))
}

/// Old consumers know no alias, nor do generated classes, and under `ByType` the new name is another subject.
fn rename_type(world: &mut World, file: usize, rng: &mut Rng) -> Option<String> {
    let is_harmless = world.settings.mode.starts_with("BACKWARD")
        && world.settings.naming != Naming::ByType
        && !world.settings.has_classes();
    let position = free_record(&world.files[file], rng).filter(|_| is_harmless)?;
    let record = &mut world.files[file].records[position];
    let old = std::mem::replace(&mut record.name, format!("Renamed{}", world.counter));
    record.aliases.push(old.clone());
    Some(format!("{old} becomes {}, with an alias", record.name))
}

fn into_idl(world: &mut World, file: usize, _: &mut Rng) -> Option<String> {
    let file =
        Some(&mut world.files[file]).filter(|file| !file.is_idl && file.versions.is_none())?;
    file.is_idl = true;
    Some(format!("the file {} becomes IDL", file.stem))
}

fn move_record(world: &mut World, from: usize, rng: &mut Rng) -> Option<String> {
    let to = rng.usize(..world.files.len());
    let can_move = from != to
        && world.files[to].is_idl
        && world.settings.naming != Naming::ByFile
        && [from, to].iter().all(|&file| world.files[file].versions.is_none());
    let position = free_record(&world.files[from], rng).filter(|_| can_move)?;
    let record = world.files[from].records.remove(position);
    let story = format!("{} moves to the file {}", record.name, world.files[to].stem);
    world.files[to].records.push(record);
    world.files.retain(|file| !file.records.is_empty());
    Some(story)
}

fn use_sibling(world: &mut World, file: usize, _: &mut Rng) -> Option<String> {
    let [first, .., last] = &mut world.files[file].records[..] else { return None };
    last.fields.push(Field::optional(&format!("sibling{}", world.counter), &first.name));
    Some(format!("{} starts to use {}", last.name, first.name))
}

fn into_versions(world: &mut World, file: usize, _: &mut Rng) -> Option<String> {
    let file = Some(&mut world.files[file]).filter(|file| file.versions.is_none())?;
    file.versions = Some(Vec::new());
    Some(format!("the file {} gets a file for each version", file.stem))
}

/// One that neither uses a sibling nor is used by one.
fn free_record(file: &File, rng: &mut Rng) -> Option<usize> {
    let position = rng.usize(..file.records.len());
    let record = &file.records[position];
    let is_tied = file.records.iter().any(|other| {
        other.fields.iter().any(|field| field.ty == record.name)
            || record.fields.iter().any(|field| field.ty == other.name)
    });
    (!is_tied).then_some(position)
}

/// In this release alone. To mend the file of a version would be to edit it.
pub(super) fn damage(world: &World, files: &mut Files, rng: &mut Rng) -> Option<String> {
    let file = Some(&world.files[rng.usize(..world.files.len())])
        .filter(|file| file.versions.is_none())?;
    let path = world.path_of(file, 0);
    let text = files.get_mut(&path)?;
    *text = match rng.u8(..3) {
        0 => text.replacen('}', ",}", 1),
        1 => text[..text.len() / 2].into(),
        _ => format!("<<<<<<< HEAD\n{text}=======\n"),
    };
    Some(format!("{path} is damaged"))
}

pub(super) fn plant(world: &mut World, is_damaged: bool, rng: &mut Rng) -> (Planted, String) {
    world.counter += 1;
    let mode = world.settings.mode;
    let file = rng.usize(..world.files.len());
    let position = rng.usize(..world.files[file].records.len());
    let record = &mut world.files[file].records[position];
    let name = record.name.clone();
    let late_field = record.fields.iter().position(|field| field.has_default && field.releases > 0);
    match (rng.u8(..8), late_field) {
        (0..=2, _) => (Planted::Harmless, add_field(world, file, rng).unwrap_or_default()),
        (3, _) => {
            world.is_address_broken = true;
            (Planted::InSharedType, "Address breaks".into())
        }
        // A damaged release may have been the only one without the field.
        (4..=6, Some(late)) if mode.ends_with("TRANSITIVE") && !is_damaged => {
            record.fields[late].has_default = false;
            (Planted::AgainstOlder, format!("a field of {name} loses its default"))
        }
        (4 | 5, _) if mode.starts_with("FULL") => {
            record.fields[1].ty = "long".into();
            (Planted::Forward, format!("a field of {name} is widened"))
        }
        _ => {
            record.fields[0].ty = "string".into();
            (Planted::InSubject, format!("{name} breaks"))
        }
    }
}
