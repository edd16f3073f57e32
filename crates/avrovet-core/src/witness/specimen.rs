//! A datum for a harm that is no cause of a comparison.

use std::ops::Range;
use std::sync::Arc;

use serde_json::value::RawValue;

use super::builder::Builder;
use super::{NoWitness, TOO_LARGE};
use crate::data::datum;
use crate::data::plan::Plan;
use crate::data::program::JsonOptions;
use crate::finding::{Outcome, Reader, Witness};
use crate::limits;
use crate::schema::route::Via;
use crate::schema::{Schema, TypeId};
use crate::source::Json;
use crate::source::words::clipped;
use crate::value::JsonStyle;
use crate::value::smallest::{Avoided, Smallest};

/// So many fields get values that tell them apart.
const TELLING_FIELDS: usize = 24;

/// What stands at the place that a datum is built for.
#[derive(Clone)]
pub(crate) enum Leaf {
    Least,
    /// A value that is nobody's default.
    Notable,
    /// Values that differ from each other, from the field at this position on, and in all that follows.
    Telling(usize),
    Bytes(Vec<u8>),
}

/// The way to one value in a writer's records, and what to put there.
#[derive(Clone)]
pub(crate) struct Specimen {
    pub(crate) writer: Schema,
    pub(crate) descents: Vec<(TypeId, Via)>,
    pub(crate) ty: TypeId,
    pub(crate) leaf: Leaf,
}

/// The bytes of a [`Specimen`].
pub(crate) struct Written<'a> {
    schema: &'a Schema,
    bytes: Vec<u8>,
    leaf: (TypeId, Range<usize>),
}

impl Specimen {
    /// The least record of this schema.
    pub(crate) fn least(writer: &Schema) -> Self {
        Self {
            writer: writer.clone(),
            descents: Vec::new(),
            ty: writer.root().id,
            leaf: Leaf::Least,
        }
    }

    pub(crate) fn write(&self) -> Result<Written<'_>, NoWitness> {
        let smallest = Smallest::new(&self.writer, Avoided::default());
        let mut builder = Builder::new(&smallest, 0, &[]);
        let ty = self.writer.get(self.ty);
        builder.fits(builder.cost_of(ty)?)?;
        let leaf = builder.along(&self.writer, &self.descents, |builder| match &self.leaf {
            Leaf::Least => builder.least(ty),
            Leaf::Notable => builder.notable(ty, 0),
            Leaf::Telling(first) if *first < ty.fields().len() => {
                builder.least_fields(ty.fields().take(*first))?;
                builder.notable(ty.field_at(*first).ty(), 1)?;
                builder.telling = TELLING_FIELDS;
                builder.least_fields(ty.fields().skip(first + 1))
            }
            Leaf::Telling(_) => builder.notable(ty, 0).map(|()| builder.telling = TELLING_FIELDS),
            Leaf::Bytes(bytes) => {
                builder.bytes.extend(bytes);
                Ok(())
            }
        })?;
        Ok(Written { schema: &self.writer, bytes: builder.bytes, leaf: (self.ty, leaf) })
    }
}

impl Written<'_> {
    pub(crate) fn len(&self) -> usize {
        self.bytes.len()
    }

    /// What this schema alone makes of the bytes, and how many it takes. The inner error is what it throws.
    pub(crate) fn read_as(
        &self,
        schema: &Schema,
        options: JsonOptions,
    ) -> Result<Result<(String, usize), String>, NoWitness> {
        let mut plan = Plan::new(schema, None, options).map_err(|_| TOO_LARGE)?;
        let root = plan.root().map_err(|_| TOO_LARGE)?;
        let mut json = Vec::new();
        match datum::decode(&plan.program, root, &self.bytes, &mut json) {
            Ok(_) if json.len() as u64 > limits::WITNESS_JSON_BYTES => Err(TOO_LARGE),
            Ok(taken) => Ok(Ok((String::from_utf8_lossy(&json).into(), taken))),
            Err(fault) => Ok(Err(fault.problem.to_string())),
        }
    }

    /// The value that it was built for, in a few characters.
    pub(crate) fn leaf(&self) -> Result<String, NoWitness> {
        let (ty, range) = self.leaf.clone();
        let mut plan =
            Plan::new(self.schema, None, JsonOptions::FOR_PEOPLE).map_err(|_| TOO_LARGE)?;
        let json = plan.entry(ty, ty).and_then(|op| plan.decode(op, &self.bytes[range]));
        let json = json.ok().and_then(Result::ok).ok_or(TOO_LARGE)?;
        Ok(clipped(&String::from_utf8_lossy(&json), 40))
    }

    /// As it was written.
    pub(crate) fn json(&self, options: JsonOptions) -> Result<Json, NoWitness> {
        parsed(self.read_as(self.schema, options)?.map_err(|_| TOO_LARGE)?.0)
    }

    /// `read_as` is `None` if the reader throws.
    pub(crate) fn witness(
        &self,
        reader: Reader,
        read_as: Option<String>,
        summary: &str,
    ) -> Result<Witness, NoWitness> {
        let raw = |json: String| RawValue::from_string(json).map_err(|_| TOO_LARGE);
        Ok(Witness {
            value: raw(self.json(JsonStyle::Avro.into())?.root().raw().into())?,
            hex: hex::encode(&self.bytes),
            reader,
            outcome: if read_as.is_some() { Outcome::Misread } else { Outcome::Fails },
            read_as: read_as.map(raw).transpose()?,
            other_failure: None,
            only_with_conversions: false,
            version: String::new(),
            summary: format!("{summary} ({reader})"),
        })
    }
}

pub(crate) fn parsed(json: String) -> Result<Json, NoWitness> {
    Json::parse_datum(Arc::new(json)).map_err(|_| TOO_LARGE)
}
