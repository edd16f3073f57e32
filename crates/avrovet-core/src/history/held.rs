//! A schema that may be out of memory, and is then loaded when it is needed.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::Result;
use crate::schema::Schema;

#[derive(Clone)]
pub(crate) enum Held {
    Parsed(Schema),
    Deferred(Arc<Deferred>),
}

pub(crate) struct Deferred {
    load: Box<dyn Fn() -> Result<Schema> + Send + Sync>,
    was_loaded: AtomicBool,
    kept: Mutex<Option<Schema>>,
}

impl Held {
    pub(crate) fn deferred(load: impl Fn() -> Result<Schema> + Send + Sync + 'static) -> Self {
        let (was_loaded, kept) = Default::default();
        Self::Deferred(Arc::new(Deferred { load: Box::new(load), was_loaded, kept }))
    }

    /// In memory until it is [let go](Self::let_go), and then parsed again from its text.
    pub(crate) fn until_let_go(schema: Schema) -> Self {
        let (load, was_loaded) = (Box::new(schema.recipe()), false.into());
        Self::Deferred(Arc::new(Deferred { load, was_loaded, kept: Some(schema).into() }))
    }

    /// What is needed twice, as for checking fixes, is likely to be needed many times, and is kept.
    pub(crate) fn get(&self) -> Result<Schema> {
        let schema = self.glance()?;
        if let Self::Deferred(deferred) = self
            && deferred.was_loaded.swap(true, Ordering::Relaxed)
        {
            deferred.kept().get_or_insert_with(|| schema.clone());
        }
        Ok(schema)
    }

    /// Like [`Self::get`], and keeps nothing.
    pub(crate) fn glance(&self) -> Result<Schema> {
        match self {
            Self::Parsed(schema) => Ok(schema.clone()),
            Self::Deferred(deferred) => {
                let kept = deferred.kept().clone();
                kept.map_or_else(|| (deferred.load)(), Ok)
            }
        }
    }

    /// This holds for all of its clones.
    pub(crate) fn let_go(&self) {
        if let Self::Deferred(deferred) = self {
            deferred.was_loaded.store(false, Ordering::Relaxed);
            deferred.kept().take();
        }
    }
}

impl Deferred {
    fn kept(&self) -> MutexGuard<'_, Option<Schema>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
