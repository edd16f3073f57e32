//! From JSON to the binary encoding, which also proves that the JSON fits.

use super::binary::{write_bytes, write_count, write_long};
use super::misfit::{Misfit, Problem, Segment};
use super::{JsonStyle, calendar, logical_text};
use crate::limits;
use crate::schema::{Annotation, Field, Kind, Logical, Type, java_double};
use crate::source::words::nearest;
use crate::source::{JsonKind, LimitPassed, Node};

type Fit<'a> = Result<(), Box<Misfit<'a>>>;

/// The error has every part of the value that does not fit, in the schema's order, up to a limit.
pub(crate) fn encode<'a>(
    ty: Type<'a>,
    node: Node<'a>,
    style: JsonStyle,
    out: &mut Vec<u8>,
) -> Result<(), Vec<Misfit<'a>>> {
    let form = if style == JsonStyle::Plain { Form::Plain } else { Form::Avro };
    let mut encoder = Encoder { passed: Some(Vec::new()), ..Encoder::new(form, out, node) };
    let last = encoder.value(ty, node).err();
    let mut misfits = encoder.passed.unwrap_or_default();
    misfits.extend(last.map(|misfit| *misfit));
    if misfits.is_empty() { Ok(()) } else { Err(misfits) }
}

/// A field's default as Java's reader takes it.
pub(crate) struct DefaultValue<'a> {
    pub(crate) bytes: Vec<u8>,
    /// Set if the default is no value of its type, and Java bends it into one.
    pub(crate) bent: Option<Box<Misfit<'a>>>,
    /// Its values of logical types, at any depth.
    pub(crate) logical_values: Vec<(Type<'a>, Node<'a>)>,
}

/// `None` if there is no default, and an error if Java's reader throws on it.
pub(crate) fn default_value(field: Field<'_>) -> Option<Result<DefaultValue<'_>, Box<Misfit<'_>>>> {
    let node = field.default()?;
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(Form::Default, &mut bytes, node);
    let fit = encoder.field_default(field, node);
    let Encoder { bent, logical_values, .. } = encoder;
    Some(fit.map(|()| DefaultValue { bytes, bent, logical_values }))
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Avro,
    Plain,
    /// No wrappers, and a union takes the branch that Java 1.12 picks.
    Default,
}

struct Encoder<'a, 'o> {
    form: Form,
    out: &'o mut Vec<u8>,
    bent: Option<Box<Misfit<'a>>>,
    /// Kept only within a default.
    logical_values: Vec<(Type<'a>, Node<'a>)>,
    /// The misfits that it has gone on after. `None` where the first ends it, as in a branch that is only tried.
    passed: Option<Vec<Misfit<'a>>>,
    /// Counts values that fit, but that `decode` would have written in another way.
    liberties: usize,
    depth: usize,
    steps: usize,
    step_limit: usize,
}

impl<'a, 'o> Encoder<'a, 'o> {
    fn new(form: Form, out: &'o mut Vec<u8>, root: Node<'_>) -> Self {
        let step_limit = limits::VALUE_STEPS + 16 * root.range().len();
        Self {
            form,
            out,
            bent: None,
            logical_values: Vec::new(),
            passed: None,
            liberties: 0,
            depth: 0,
            steps: 0,
            step_limit,
        }
    }

    fn field_default(&mut self, field: Field<'a>, node: Node<'a>) -> Fit<'a> {
        match node.as_str().and_then(|text| java_double(&text)) {
            Some(number) if field.ty().is(Kind::Float) => {
                self.out.extend((number as f32).to_le_bytes())
            }
            Some(number) if field.ty().is(Kind::Double) => self.out.extend(number.to_le_bytes()),
            _ => return self.value(field.ty(), node),
        }
        Ok(())
    }

    fn value(&mut self, ty: Type<'a>, node: Node<'a>) -> Fit<'a> {
        self.steps += 1;
        // As in the decoder, a union is no level.
        let level = usize::from(matches!(ty.kind(), Kind::Record | Kind::Array | Kind::Map));
        self.depth += level;
        let within =
            LimitPassed::check(self.steps, self.step_limit, "steps to fit one value to its type")
                .and(LimitPassed::check(
                    self.depth,
                    limits::DATUM_DEPTH,
                    "levels of nesting in one datum",
                ));
        let fit = match (within, ty.kind()) {
            (Err(limit), _) => Err(Misfit::new(ty, node, Problem::Limit(limit))),
            (_, Kind::Record) => self.record(ty, node),
            (_, Kind::Array | Kind::Map) => self.collection(ty, node),
            (_, Kind::Union) => self.union(ty, node),
            _ => self.scalar(ty, node).map_err(|problem| Misfit::new(ty, node, problem)),
        };
        self.depth -= level;
        fit
    }

    /// Keeps a misfit and goes on, if there is room for it.
    fn pass(&mut self, misfit: Box<Misfit<'a>>) -> Fit<'a> {
        match &mut self.passed {
            Some(passed)
                if misfit.limit().is_none() && passed.len() + 1 < limits::RECORD_FAULTS =>
            {
                passed.push(*misfit);
                Ok(())
            }
            _ => Err(misfit),
        }
    }

    /// Fits one member of a record, an array or a map.
    fn member(
        &mut self,
        segment: impl Fn() -> Segment<'a>,
        fit: impl FnOnce(&mut Self) -> Fit<'a>,
    ) -> Fit<'a> {
        let known = self.passed.as_ref().map_or(0, Vec::len);
        let fit = fit(self);
        for misfit in self.passed.iter_mut().flat_map(|passed| &mut passed[known..]) {
            misfit.path.push(segment());
        }
        fit.or_else(|misfit| self.pass(misfit.inside(segment())))
    }

    /// An error in data. In a default, Java carries on with some other value.
    fn bend(
        &mut self,
        ty: Type<'a>,
        node: Node<'a>,
        problem: Problem<'a>,
    ) -> Result<(), Problem<'a>> {
        if self.form != Form::Default {
            return Err(problem);
        }
        self.bent.get_or_insert_with(|| Misfit::new(ty, node, problem));
        Ok(())
    }

    #[inline(never)]
    fn scalar(&mut self, ty: Type<'a>, node: Node<'a>) -> Result<(), Problem<'a>> {
        if self.form == Form::Plain
            && let Some(logical) = ty.shown_as(Annotation::LogicalType)
        {
            return self.logical(ty, logical, node);
        }
        if self.form == Form::Default && ty.logical().is_some() {
            self.logical_values.push((ty, node));
        }
        match (ty.kind(), node.kind()) {
            (Kind::Broken, _) | (Kind::Null, JsonKind::Null) => {}
            (Kind::Boolean, JsonKind::Boolean) => self.out.push(u8::from(node.raw() == "true")),
            (Kind::Int | Kind::Long, JsonKind::Integer | JsonKind::Real) => {
                self.integer(ty, node)?
            }
            (Kind::Float | Kind::Double, _) => self.real(ty, node)?,
            (Kind::String, JsonKind::String) => {
                write_bytes(self.out, node.as_str().unwrap_or_default().as_bytes())
            }
            (Kind::Bytes | Kind::Fixed, JsonKind::String) => self.bytes(ty, node)?,
            (Kind::Enum, JsonKind::String) => {
                let position = ty.symbol_position(&node.as_str().unwrap_or_default());
                write_count(self.out, position.ok_or(Problem::NotASymbol)?);
            }
            _ => return Err(Problem::WrongKind),
        }
        Ok(())
    }

    fn integer(&mut self, ty: Type<'a>, node: Node<'a>) -> Result<(), Problem<'a>> {
        // Java takes `7.0` for a whole number in data, but not in a default.
        let spelt_as_real = (node.is(JsonKind::Real) && self.form != Form::Default)
            .then(|| logical_text::unscaled(node.raw(), 0))
            .flatten();
        let is_whole = node.is(JsonKind::Integer) || spelt_as_real.is_some();
        self.liberties += usize::from(spelt_as_real.is_some());
        let exact = spelt_as_real
            .map_or_else(|| node.as_i64(), |number| number.try_into().ok())
            .filter(|&number| ty.is(Kind::Long) || i32::try_from(number).is_ok());
        if exact.is_none() {
            self.bend(ty, node, if is_whole { Problem::OutOfRange } else { Problem::WrongKind })?;
        }
        // Java wraps a whole number around, and cuts a fraction off.
        let whole = node.raw().parse::<i128>().ok();
        let real = node.as_f64().unwrap_or_default();
        let bent = || match ty.kind() {
            Kind::Int => whole.map_or(real as i32, |whole| whole as i32).into(),
            _ => whole.map_or(real as i64, |whole| whole as i64),
        };
        write_long(self.out, exact.unwrap_or_else(bent));
        Ok(())
    }

    fn real(&mut self, ty: Type<'a>, node: Node<'a>) -> Result<(), Problem<'a>> {
        let special = node.as_str().filter(|text| {
            self.form != Form::Default && matches!(&**text, "NaN" | "Infinity" | "-Infinity")
        });
        let text = special
            .as_deref()
            .or(node.is_number().then(|| node.raw()))
            .ok_or(Problem::WrongKind)?;
        let single = text.parse::<f32>().unwrap_or_default();
        let double = text.parse::<f64>().unwrap_or_default();
        let is_finite = if ty.is(Kind::Float) { single.is_finite() } else { double.is_finite() };
        if !is_finite && special.is_none() {
            self.bend(ty, node, Problem::OutOfRange)?;
        }
        // A float is printed with the few digits that tell it from its neighbours.
        let is_rounded = ty.is(Kind::Float)
            && is_finite
            && self.form == Form::Plain
            && single.to_string().parse() != Ok(double);
        self.liberties += usize::from(node.is(JsonKind::Integer) || is_rounded);
        match ty.kind() {
            Kind::Float => self.out.extend(single.to_le_bytes()),
            _ => self.out.extend(double.to_le_bytes()),
        }
        Ok(())
    }

    fn bytes(&mut self, ty: Type<'a>, node: Node<'a>) -> Result<(), Problem<'a>> {
        let text = node.as_str().unwrap_or_default();
        if text.chars().any(|character| u8::try_from(character).is_err()) {
            self.bend(ty, node, Problem::NotBytes)?;
        }
        let mut bytes: Vec<u8> =
            text.chars().map(|character| u8::try_from(character).unwrap_or(b'?')).collect();
        if ty.is(Kind::Fixed) && bytes.len() != ty.size() {
            self.bend(ty, node, Problem::WrongLength(bytes.len()))?;
            self.steps += ty.size();
            if self.steps > self.step_limit {
                return Err(Problem::WrongLength(bytes.len()));
            }
            bytes.resize(ty.size(), 0);
        }
        if self.form == Form::Avro
            && let Some(Logical::Decimal { precision, .. }) = ty.shown_as(Annotation::LogicalType)
        {
            if bytes.is_empty() || logical_text::exceeds_precision(&bytes, precision) {
                return Err(Problem::NotADecimal);
            }
            // `decode` escapes a decimal's bytes, so this is never what it has printed.
            if logical_text::is_digits(node.raw().trim_matches('"')) {
                return Err(Problem::DigitsAsBytes);
            }
        }
        self.content(ty, &bytes);
        Ok(())
    }

    fn content(&mut self, ty: Type<'_>, bytes: &[u8]) {
        if ty.is(Kind::Fixed) { self.out.extend(bytes) } else { write_bytes(self.out, bytes) }
    }

    fn logical(
        &mut self,
        ty: Type<'a>,
        logical: Logical,
        node: Node<'a>,
    ) -> Result<(), Problem<'a>> {
        if matches!(ty.kind(), Kind::Int | Kind::Long) {
            if node.is_number() {
                let is_readable = |number| calendar::from_number(logical, number).is_some();
                let number =
                    logical_text::unscaled(node.raw(), 0).and_then(|number| number.try_into().ok());
                if matches!(logical, Logical::Time(_)) && !number.is_some_and(is_readable) {
                    return Err(Problem::NotLogical);
                }
                self.liberties += usize::from(number.is_some_and(is_readable));
                return self.integer(ty, node);
            }
            let number = node.as_str().and_then(|text| calendar::to_number(logical, &text));
            write_long(self.out, number.ok_or(Problem::NotLogical)?);
            return Ok(());
        }
        let is_decimal = matches!(logical, Logical::Decimal { .. } | Logical::BigDecimal);
        let text = node.as_str().or((is_decimal && node.is_number()).then(|| node.raw().into()));
        self.liberties += usize::from(node.is_number());
        let bytes = text.and_then(|text| logical_text::to_bytes(ty, logical, &text));
        self.content(ty, &bytes.ok_or(Problem::NotLogical)?);
        Ok(())
    }

    fn collection(&mut self, ty: Type<'a>, node: Node<'a>) -> Fit<'a> {
        if !node.is(if ty.is(Kind::Array) { JsonKind::Array } else { JsonKind::Object }) {
            self.bend(ty, node, Problem::WrongKind)
                .map_err(|problem| Misfit::new(ty, node, problem))?;
        } else if let count @ 1.. = node.items().count() + node.entries().count() {
            write_count(self.out, count);
            for (index, item) in node.items().enumerate() {
                self.member(|| Segment::Index(index), |encoder| encoder.value(ty.item(), item))?;
            }
            for (key, value) in node.members() {
                write_bytes(self.out, key.as_bytes());
                self.member(
                    || Segment::Name(key.clone()),
                    |encoder| encoder.value(ty.item(), value),
                )?;
            }
        }
        self.out.push(0);
        Ok(())
    }

    fn record(&mut self, ty: Type<'a>, node: Node<'a>) -> Fit<'a> {
        let misfit = |problem| Misfit::new(ty, node, problem);
        if !node.is(JsonKind::Object) {
            if self.form == Form::Plain && ty.is_variable_scale_decimal() {
                return self.variable_scale_decimal(ty, node);
            }
            let has_defaults = ty.fields().all(Field::has_default);
            self.bend(ty, node, Problem::WrongKind)
                .and(has_defaults.then_some(()).ok_or(Problem::WrongKind))
                .map_err(misfit)?;
        }
        let mut given = vec![None; ty.fields().len()];
        let mut unknown = Vec::new();
        for (position, (key, value)) in node.members().enumerate() {
            let earlier =
                ty.field_near(&key, position).map(|field| given[field.position()].replace(value));
            match earlier {
                _ if self.form == Form::Default => {}
                None => {
                    self.pass(misfit(Problem::UnknownField(key.clone())))?;
                    unknown.push(key);
                }
                Some(Some(_)) => self.pass(misfit(Problem::RepeatedKey(key)))?,
                Some(None) => {}
            }
        }
        // A misspelt key is one fault, not two.
        let is_misspelt = |field: Field<'_>| {
            unknown
                .iter()
                .any(|key| nearest(key, ty.fields().map(Field::name)) == Some(field.name()))
        };
        for (field, value) in ty.fields().zip(given) {
            let segment = || Segment::Name(field.name().into());
            match (value, field.default().filter(|_| self.form != Form::Avro)) {
                (Some(value), _) => {
                    self.member(segment, |encoder| encoder.value(field.ty(), value))?
                }
                (None, Some(default)) => {
                    self.member(segment, |encoder| encoder.omitted(field, default))?
                }
                (None, None) if is_misspelt(field) => {}
                (None, None) => self.pass(misfit(Problem::MissingField(field)))?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn variable_scale_decimal(&mut self, ty: Type<'a>, node: Node<'a>) -> Fit<'a> {
        let text = node.as_str().unwrap_or(node.raw().into());
        let datum = logical_text::to_variable_scale(&text);
        self.liberties += usize::from(node.is_number());
        self.out.extend(datum.ok_or_else(|| Misfit::new(ty, node, Problem::WrongKind))?);
        Ok(())
    }

    fn omitted(&mut self, field: Field<'a>, default: Node<'a>) -> Fit<'a> {
        let form = std::mem::replace(&mut self.form, Form::Default);
        let fit = self.field_default(field, default);
        self.form = form;
        self.liberties += 1;
        fit.and(self.bent.take_if(|_| form != Form::Default).map_or(Ok(()), Err))
    }

    fn union(&mut self, ty: Type<'a>, node: Node<'a>) -> Fit<'a> {
        let chosen = match self.form {
            Form::Plain => return self.unwrapped(ty, node),
            Form::Avro if node.is(JsonKind::Null) => {
                ty.null_position().map(|position| (position, node))
            }
            Form::Avro => wrapped(ty, node),
            Form::Default => ty
                .branches()
                .position(|branch| java_would_pick(branch, node))
                .map(|position| (position, node)),
        };
        let problem =
            if self.form == Form::Avro { Problem::NotWrapped } else { Problem::WrongKind };
        let (position, value) = chosen.ok_or_else(|| Misfit::new(ty, node, problem))?;
        self.branch(ty, position, value)
    }

    fn branch(&mut self, union: Type<'a>, position: usize, node: Node<'a>) -> Fit<'a> {
        write_count(self.out, position);
        self.value(union.child(position), node)
    }

    /// Tries every branch. One that `decode` would have printed like this beats one that merely fits.
    fn unwrapped(&mut self, ty: Type<'a>, node: Node<'a>) -> Fit<'a> {
        let start = self.out.len();
        let liberties = self.liberties;
        let mut fits = Vec::new();
        let mut misfits = Vec::new();
        for (position, branch) in ty.branches().enumerate() {
            let passed = self.passed.take();
            let fit = self.branch(ty, position, node);
            self.passed = passed;
            let is_loose = std::mem::replace(&mut self.liberties, liberties) > liberties;
            let bytes = self.out.split_off(start);
            match fit {
                Ok(()) => fits.push((is_loose, branch, bytes)),
                Err(misfit) if matches!(misfit.problem, Problem::Limit(_)) => return Err(misfit),
                Err(misfit) => misfits.push((position, misfit)),
            }
        }
        fits.sort_by_key(|(is_loose, ..)| *is_loose);
        let wrapper = wrapped(ty, node);
        // A branch with an ambiguous union inside may be the one that is meant, so no other wins.
        let undecided =
            misfits.iter().position(|(_, misfit)| matches!(misfit.problem, Problem::Ambiguous(..)));
        if let (Some(undecided), None) = (undecided, wrapper) {
            return Err(misfits.swap_remove(undecided).1);
        }
        match (&fits[..], wrapper) {
            ([] | [(true, ..), ..], Some((position, value))) => self.branch(ty, position, value),
            ([first, second, ..], _) if first.0 == second.0 => {
                Err(Misfit::new(ty, node, Problem::Ambiguous(first.1, second.1)))
            }
            ([(is_loose, _, bytes), ..], _) => {
                self.liberties += usize::from(*is_loose);
                self.out.extend(bytes);
                Ok(())
            }
            ([], None) => {
                let near = misfits.into_iter().filter(|(_, misfit)| {
                    !misfit.path.is_empty() || !matches!(misfit.problem, Problem::WrongKind)
                });
                match near.max_by_key(|(_, misfit)| misfit.path.len()) {
                    // The branch that got furthest is the one that is meant, and may have more faults.
                    Some((position, _)) if self.passed.is_some() => self.branch(ty, position, node),
                    Some((_, misfit)) => Err(misfit),
                    None => Err(Misfit::new(ty, node, Problem::WrongKind)),
                }
            }
        }
    }
}

/// The branch that `{"name": value}` names, and the value.
fn wrapped<'a>(union: Type<'a>, node: Node<'a>) -> Option<(usize, Node<'a>)> {
    let (name, value) = node.members().next().filter(|_| node.members().nth(1).is_none())?;
    let (position, _) = union
        .branches_called(&name)
        .chain(union.branches_called(""))
        .find(|(_, branch)| branch.full_name() == name)?;
    Some((position, value))
}

/// Java 1.12 gives a union's default to the first branch that passes this loose test.
fn java_would_pick(branch: Type<'_>, default: Node<'_>) -> bool {
    match branch.kind() {
        Kind::Null => default.is(JsonKind::Null),
        Kind::Boolean => default.is(JsonKind::Boolean),
        Kind::Int | Kind::Long | Kind::Float | Kind::Double => default.is_number(),
        Kind::String | Kind::Bytes | Kind::Fixed => default.is(JsonKind::String),
        Kind::Record | Kind::Enum | Kind::Array | Kind::Map | Kind::Union | Kind::Broken => true,
    }
}
