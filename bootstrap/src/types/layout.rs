//! Sizes, alignments and field offsets, as `docs/compiler-and-std.md` fixes them.

use std::cell::{Cell, RefCell};
use std::cmp::Reverse;

use super::instance::{fields, memoized};
use super::solver::MAX_TYPE_SIZE;
use super::{Head, Int, Ty, Types};
use crate::diagnostic::Result;
use crate::items::Data;
use crate::source::Position;
use crate::support::{Id, Map, leak};

const MAX_SIZE: u64 = 1 << 31;
pub const WORD: u64 = 8;

#[derive(Default)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
    /// Set if the whole value is one machine value.
    pub scalar: Option<Scalar>,
    pub variants: Vec<Variant>,
    pub tag: Tag,
    /// The offset of a word that is never zero.
    niche: Option<u64>,
}

pub struct Variant {
    pub fields: Types,
    pub offsets: Vec<u64>,
    pub discriminant: i128,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Bool,
    Int(u32),
    Float(u32),
    Pointer,
}

#[derive(Clone, Copy, Default)]
pub enum Tag {
    #[default]
    None,
    /// The discriminant stands at offset 0.
    Direct(Int),
    /// A null at the offset means the variant `empty`.
    Null { offset: u64, empty: usize },
}

thread_local! {
    static LAYOUTS: RefCell<Map<Ty, &'static Layout>> = RefCell::default();
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

pub fn layout(ty: Ty, at: Position) -> Result<&'static Layout> {
    memoized(&LAYOUTS, ty, || {
        ensure!(DEPTH.get() < MAX_TYPE_SIZE, InfiniteSize, at, "`{ty}` contains itself");
        DEPTH.set(DEPTH.get() + 1);
        let layout = compute(ty, at)?;
        DEPTH.set(DEPTH.get() - 1);
        ensure!(layout.size < MAX_SIZE, SizeLimit, at, "a `{ty}` would take 2 GiB or more");
        Ok(leak(layout))
    })
}

fn scalar(scalar: Scalar, size: u64) -> Layout {
    Layout { size, align: size, scalar: Some(scalar), ..Layout::default() }
}

fn compute(ty: Ty, at: Position) -> Result<Layout> {
    if let Some(pointee) = ty.pointee() {
        let mut pointer = scalar(Scalar::Pointer, WORD);
        if pointee.is_unsized() {
            (pointer.size, pointer.scalar) = (2 * WORD, None);
        }
        pointer.niche = (!matches!(ty.head, Head::Pointer(_))).then_some(0);
        if ty.is("Box") {
            pointer.variants = record(fields(ty, 0, at)?, false, at)?.variants;
        }
        return Ok(pointer);
    }
    Ok(match ty.head {
        Head::Bool => scalar(Scalar::Bool, 1),
        Head::Char => scalar(Scalar::Int(32), 4),
        Head::Int(Int { bits, .. }) => scalar(Scalar::Int(bits), u64::from(bits / 8)),
        Head::Float(bits) => scalar(Scalar::Float(bits), u64::from(bits / 8)),
        Head::FnPointer { .. } => Layout { niche: Some(0), ..scalar(Scalar::Pointer, WORD) },
        Head::Array => {
            let element = layout(ty.first(), at)?;
            let length = ty.last().as_constant().and_then(|length| u64::try_from(length).ok());
            let size = element.size.saturating_mul(length.unwrap_or(u64::MAX));
            Layout { size, align: element.align, ..Layout::default() }
        }
        Head::Data(data) if data.variant_count() != 1 => union(ty, data, at)?,
        Head::Data(data) => {
            let mut whole = record(fields(ty, 0, at)?, data.has_attribute("repr"), at)?;
            whole.variants[0].discriminant = data.discriminants()?[0];
            if data.has_attribute("non_null") {
                whole.niche = Some(0);
            } else if ty.is("UnsafeCell") {
                whole.niche = None;
            } else if ty.is("MaybeUninit") {
                (whole.niche, whole.scalar) = (None, None);
            }
            whole
        }
        _ if ty.is_unsized() => bail!(UnsizedValue, at, "the size of `{ty}` is not known"),
        _ => record(fields(ty, 0, at)?, false, at)?,
    })
}

/// Places fields after `start`, in the order that `rank` gives their alignments.
fn place<K: Ord>(
    fields: Types,
    start: u64,
    rank: impl Fn(u64) -> K,
    at: Position,
) -> Result<Layout> {
    let parts: Vec<_> = fields.iter().map(|&field| layout(field, at)).collect::<Result<_>>()?;
    let mut order: Vec<_> = (0..fields.len()).collect();
    order.sort_by_key(|&index| rank(parts[index].align));
    let mut whole = Layout { size: start, align: start.max(1), ..Layout::default() };
    let mut offsets = vec![0; fields.len()];
    for index in order {
        let part = parts[index];
        offsets[index] = whole.size.next_multiple_of(part.align);
        whole.size = offsets[index] + part.size;
        whole.align = whole.align.max(part.align);
        whole.niche = whole.niche.or(part.niche.map(|niche| offsets[index] + niche));
    }
    whole.size = whole.size.next_multiple_of(whole.align);
    whole.scalar = parts.iter().find(|part| part.size == whole.size).and_then(|part| part.scalar);
    whole.variants.push(Variant { fields, offsets, discriminant: 0 });
    Ok(whole)
}

fn record(fields: Types, keeps_order: bool, at: Position) -> Result<Layout> {
    place(fields, 0, |align| Reverse(if keeps_order { 0 } else { align }), at)
}

fn union(ty: Ty, data: Id<Data>, at: Position) -> Result<Layout> {
    let (discriminants, for_c) = (data.discriminants()?, data.has_attribute("repr"));
    let each = |lay_out: &dyn Fn(Types) -> Result<Layout>| -> Result<Vec<Layout>> {
        (0..discriminants.len()).map(|variant| lay_out(fields(ty, variant, at)?)).collect()
    };
    let mut parts = each(&|fields| record(fields, false, at))?;
    let mut whole = Layout { align: 1, ..Layout::default() };
    if let [first, second] = &parts[..]
        && let Some(offset) = first.niche.or(second.niche)
        && let Some(empty) = parts.iter().position(|part| part.size == 0)
    {
        (whole.tag, whole.scalar) = (Tag::Null { offset, empty }, parts[1 - empty].scalar);
    } else if !parts.is_empty() {
        let signed = discriminants.iter().any(|&discriminant| discriminant < 0);
        let sizes = [8, 16, 32, 64].into_iter().filter(|&bits| bits >= 32 || !for_c);
        let fits = |int: &Int| discriminants.iter().all(|&discriminant| int.holds(discriminant));
        let tag = sizes.map(|bits| Int { signed, bits }).find(fits).expect("they fit an i64");
        whole.tag = Tag::Direct(tag);
        whole.scalar = parts.iter().all(|part| part.size == 0).then_some(Scalar::Int(tag.bits));
        parts = each(&|fields| place(fields, u64::from(tag.bits / 8), |align| align, at))?;
    }
    for (mut part, &discriminant) in parts.into_iter().zip(discriminants) {
        whole.align = whole.align.max(part.align);
        whole.size = whole.size.max(part.size).next_multiple_of(whole.align);
        whole.variants.push(Variant { discriminant, ..part.variants.remove(0) });
    }
    Ok(whole)
}
