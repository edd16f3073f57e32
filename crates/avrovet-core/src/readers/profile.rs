//! What each kind of consumer is. Other code asks its profile, and never which reader it has.

use super::hazards::Effect;
use super::library::{AS_WRITTEN, AVSC, FASTAVRO, JAVA, Library};
use crate::finding::Reader;

pub(crate) struct Profile {
    /// What a sentence calls its consumers.
    pub(crate) title: &'static str,
    /// What decodes its records.
    pub(crate) library: &'static Library,
    pub(crate) way: Way,
}

/// How a consumer comes by the schema that it reads with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Way {
    /// It has its own, and its library pairs that with the writer's.
    OwnSchema,
    /// The same, but it takes its own from the class that has the writer's name.
    ClassByName,
    /// It takes its own for the writer's.
    ByPosition,
    /// It has none. It gets what Connect's converter makes of the writer's, and may store that.
    Sink(Option<Store>),
}

/// Where a sink puts its records.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Store {
    Iceberg,
}

impl Reader {
    /// Those that a policy has unless it names others.
    pub const USUAL: [Self; 2] = [Self::Java, Self::JavaClasses];
    /// Those of which a diff says whether its deployment order holds for them.
    pub(crate) const OF_DIFFS: [Self; 3] = [Self::Java, Self::JavaClasses, Self::Positional];

    pub(crate) fn profile(self) -> Profile {
        let (title, library, way) = match self {
            Self::Java => ("Java's generic reader", &JAVA, Way::OwnSchema),
            Self::JavaClasses => ("generated Java classes", &JAVA, Way::ClassByName),
            Self::Fastavro => ("fastavro", &FASTAVRO, Way::OwnSchema),
            Self::Avsc => ("avsc", &AVSC, Way::OwnSchema),
            Self::AsWritten => ("consumers without a reader schema", &AS_WRITTEN, Way::OwnSchema),
            Self::Positional => ("consumers that decode by position", &JAVA, Way::ByPosition),
            Self::Connect => ("sink connectors", &JAVA, Way::Sink(None)),
            Self::Iceberg => ("Iceberg's sink", &JAVA, Way::Sink(Some(Store::Iceberg))),
        };
        Profile { title, library, way }
    }
}

impl Profile {
    /// Whether it meets all that its library makes of two schemas.
    pub(crate) fn resolves(&self) -> bool {
        matches!(self.way, Way::OwnSchema | Way::ClassByName)
    }

    pub(crate) fn is_sink(&self) -> bool {
        matches!(self.way, Way::Sink(_))
    }

    /// For an effect of its library's.
    pub(crate) fn meets(&self, effect: Effect) -> bool {
        self.resolves() || (self.way == Way::ByPosition && effect == Effect::LogicalChange)
    }
}

/// A library, and the chosen readers that read through it.
pub(crate) struct Audience {
    pub(crate) library: &'static Library,
    pub(crate) readers: Vec<Reader>,
}

impl Audience {
    /// One for each library of these readers. There is always one, since the registry's causes
    /// are told with a library's witnesses.
    pub(crate) fn all(readers: &[Reader]) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        for &reader in readers.iter().filter(|reader| !reader.profile().is_sink()) {
            let library = reader.profile().library;
            match all.iter_mut().find(|known| std::ptr::eq(known.library, library)) {
                Some(known) => known.readers.push(reader),
                None => all.push(Self { library, readers: vec![reader] }),
            }
        }
        if all.is_empty() {
            all.push(Self { library: Library::reference(), readers: Vec::new() });
        }
        all
    }
}
