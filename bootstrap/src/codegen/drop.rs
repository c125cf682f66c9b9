//! Drops values: the user's `drop` first, and then the fields in order.

use super::value::{Place, Value, address_type};
use super::{Generator, Role};
use crate::diagnostic::Result;
use crate::items::lang;
use crate::types::instance::needs_drop;
use crate::types::{self, Head};

impl Generator {
    pub(super) fn drop_place(&mut self, place: Place) -> Result<()> {
        match place.ty.head {
            _ if !needs_drop(place.ty, self.at)? => Ok(()),
            Head::Dyn { .. } => self.drop_object(place),
            Head::Slice => self.drop_parts(place),
            _ => {
                let address = Value::scalar(place.address, address_type());
                self.call_instance(Role::Drop, place.ty, &[address], None, None).map(drop)
            }
        }
    }

    pub(super) fn drop_parts(&mut self, place: Place) -> Result<()> {
        let ty = place.ty;
        if !needs_drop(ty, self.at)? {
            return Ok(());
        }
        if let Head::Array | Head::Slice = ty.head {
            return self.repeat(self.length(place), |out, index| {
                out.drop_place(out.element(place, index)?)
            });
        }
        if ty.is("Box") {
            self.drop_place(self.deref(self.load(place)?)?)?;
            return self.free_box(place);
        }
        if ty.as_data().map_or(Ok(false), |data| data.has_drop())? {
            let reference = Value::scalar(place.address, ty.reference(true));
            self.call_indirectly(lang::callee("Drop.drop", &[ty]), vec![reference], None)?;
        }
        self.drop_variants(place, 0)
    }

    /// Drops the fields, if the value is of a variant from `first` on.
    fn drop_variants(&mut self, place: Place, first: usize) -> Result<()> {
        let variants = &self.layout(place.ty)?.variants;
        let Some(variant) = variants.get(first) else { return Ok(()) };
        if !needs_drop(Head::Tuple.of(variant.fields), self.at)? {
            return self.drop_variants(place, first + 1);
        }
        self.choose(self.is_variant(place, first)?, |out, matches| match matches {
            true => (0..variant.fields.len())
                .try_for_each(|index| out.drop_place(out.field(place, first, index)?)),
            false => out.drop_variants(place, first + 1),
        })
    }

    /// Frees the memory of the box in a place, but not what it holds.
    pub(super) fn free_box(&mut self, place: Place) -> Result<()> {
        let content = self.deref(self.load(place)?)?;
        let mut arguments = vec![Value::scalar(content.address, address_type())];
        arguments.extend(
            self.size_and_align(content)?.map(|number| Value::scalar(number, types::i64())),
        );
        self.call_lang("deallocate", arguments).map(drop)
    }
}
