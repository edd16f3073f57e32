//! Random repositories: a layout, a history of moves and damage, and one planted change.

mod model;
mod steps;

use std::collections::BTreeMap;

use fastrand::Rng;

use model::World;

/// By its path from the top, each file's text.
pub type Files = BTreeMap<String, String>;

/// A repository, and a change to it whose verdict is known.
#[derive(Debug)]
pub struct Repository {
    /// Oldest first. No change among them breaks anything.
    pub releases: Vec<Files>,
    /// The newest release with the change.
    pub proposal: Files,
    /// What the change does to consumers.
    pub planted: Planted,
    /// Whether some release has a file that is no schema.
    pub is_damaged: bool,
    /// What was done, for the message of a test that fails.
    pub story: Vec<String>,
}

/// What a change does, under the mode of the repository's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Planted {
    /// Nothing.
    Harmless,
    /// It breaks a subject against its newest version.
    InSubject,
    /// It breaks a type that subjects share.
    InSharedType,
    /// It breaks only older versions, which the mode asks for.
    AgainstOlder,
    /// It breaks only old consumers, which the mode asks for.
    Forward,
}

/// The same seed gives the same repository.
pub fn generate(seed: u64) -> Repository {
    let mut rng = Rng::with_seed(seed);
    let mut world = World::new(&mut rng);
    let mut story = vec![format!("{:?}", world.settings)];
    let mut releases = Vec::new();
    let mut is_damaged = false;
    let has_damage = rng.u8(..3) == 0;
    // Only then has a damaged revision none before it.
    let first_damaged = usize::from(rng.u8(..4) > 0);
    for position in 0..rng.usize(1..=5) {
        for _ in (0..rng.u8(1..=2)).filter(|_| position > 0) {
            story.extend(steps::harmless(&mut world, &mut rng));
        }
        let mut files = world.release();
        if has_damage && position >= first_damaged && rng.bool() {
            story.extend(steps::damage(&world, &mut files, &mut rng));
            is_damaged = true;
        }
        story.push(format!("release {}", position + 1));
        releases.push(files);
    }
    for _ in 0..rng.u8(..=2) {
        story.extend(steps::harmless(&mut world, &mut rng));
    }
    let (planted, what) = steps::plant(&mut world, is_damaged, &mut rng);
    story.push(what);
    Repository { releases, proposal: world.release(), planted, is_damaged, story }
}
