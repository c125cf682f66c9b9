//! The functions of `std.core.intrinsics`.

use inkwell::values::BasicValue;
use inkwell::{AtomicOrdering, AtomicRMWBinOp};

use super::Generator;
use super::value::{Machine, Place, Pointer, Value};
use crate::diagnostic::Result;
use crate::types::{self, Ty, instance};

impl Generator {
    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        callee: Ty,
        arguments: &[Value],
        target: Option<Pointer>,
    ) -> Result<Value> {
        let (ty, builder) = (instance::signature(callee, self.at)?.last(), &self.builder);
        let machine: Machine = match (name, arguments) {
            ("size_of", []) => self.word(self.layout(callee.first())?.size).into(),
            ("align_of", []) => self.word(self.layout(callee.first())?.align).into(),
            ("size_of_val", &[value]) => self.size_and_align(self.deref(value)?)?[0].into(),
            ("align_of_val", &[value]) => self.size_and_align(self.deref(value)?)?[1].into(),
            ("needs_drop", []) => {
                let needed = instance::needs_drop(callee.first(), self.at)?;
                self.context.bool_type().const_int(needed.into(), false).into()
            }
            ("pointer_from_address", [address]) => {
                builder.build_int_to_ptr(address.int(), self.pointer_type(), "")?.into()
            }
            ("pointer_address", &[pointer]) => builder
                .build_ptr_to_int(self.deref(pointer)?.address, self.context.i64_type(), "")?
                .into(),
            ("pointer_cast", &[pointer]) => self.deref(pointer)?.address.into(),
            ("pointer_to_mut", [pointer]) => pointer.get(),
            ("slice_length", &[slice]) => self.length(self.deref(slice)?).into(),
            ("offset", [start, count]) => self
                .advance(start.pointer(), self.layout(callee.first())?.size, count.int())?
                .into(),
            ("caller_location", []) => self.location()?.into(),
            ("add_overflows" | "sub_overflows" | "mul_overflows", &[left, right]) => {
                self.overflowing(&name[..3], left, right)?.1.into()
            }
            ("multiply_high", [left, right]) => {
                let wide = self.context.i128_type();
                let [left, right] =
                    [left, right].map(|it| builder.build_int_z_extend(it.int(), wide, ""));
                let product = builder.build_int_mul(left?, right?, "")?;
                let high =
                    builder.build_right_shift(product, wide.const_int(64, false), false, "")?;
                builder.build_int_truncate(high, self.context.i64_type(), "")?.into()
            }
            ("count_ones", [value]) => self.llvm("ctpop", &[value.get()])?,
            ("leading_zeros" | "trailing_zeros", [value]) => {
                let zero_is_poison = self.context.bool_type().const_zero().into();
                self.llvm(
                    if name == "leading_zeros" { "ctlz" } else { "cttz" },
                    &[value.get(), zero_is_poison],
                )?
            }
            ("swap_bytes", [value]) => self.llvm("bswap", &[value.get()])?,
            ("sqrt", [value]) => self.llvm("sqrt", &[value.get()])?,
            _ if name.starts_with("atomic_") => return self.atomic(name, arguments, ty),
            _ => return self.memory_intrinsic(name, callee, arguments, ty, target),
        };
        Ok(Value::scalar(machine, ty))
    }

    fn memory_intrinsic(
        &mut self,
        name: &str,
        callee: Ty,
        arguments: &[Value],
        ty: Ty,
        target: Option<Pointer>,
    ) -> Result<Value> {
        let bytes = |count: Value| {
            let element = self.layout(callee.first())?;
            Result::Ok((
                self.builder.build_int_mul(count.int(), self.word(element.size), "")?,
                element.align as u32,
            ))
        };
        match (name, arguments) {
            ("uninit", []) => return self.load(self.slot(ty, target)?),
            ("read", &[source]) => return self.load(self.deref(source)?),
            ("slice_from_parts", [start, length]) => {
                let slice =
                    Place { ty: ty.first(), address: start.pointer(), extra: length.machine };
                return self.refer(slice, ty, target);
            }
            ("read_unaligned", [source]) => return self.read_bytes(source.pointer(), ty, target),
            ("transmute", &[value]) => {
                let same = self.layout(value.ty)?.size == self.layout(ty)?.size;
                ensure!(same, InvalidCast, self.at, "`{}` and `{ty}` differ in size", value.ty);
                return self.read_bytes(self.spill(value)?.address, ty, target);
            }
            ("write", &[place, value]) => self.store(self.deref(place)?, value)?,
            ("write_unaligned", &[place, value]) => {
                self.copy_bytes(
                    place.pointer(),
                    self.spill(value)?.address,
                    self.layout(value.ty)?.size,
                    1,
                )?;
            }
            ("copy", &[source, place, count]) => {
                let (size, align) = bytes(count)?;
                self.builder.build_memmove(
                    place.pointer(),
                    align,
                    source.pointer(),
                    align,
                    size,
                )?;
            }
            ("copy_nonoverlapping", &[source, place, count]) => {
                let (size, align) = bytes(count)?;
                self.builder.build_memcpy(place.pointer(), align, source.pointer(), align, size)?;
            }
            ("write_bytes", &[place, byte, count]) => {
                let (size, align) = bytes(count)?;
                self.builder.build_memset(place.pointer(), align, byte.int(), size)?;
            }
            ("drop_in_place", &[place]) => self.drop_place(self.deref(place)?)?,
            ("forget", [_]) | ("unreachable", []) => {}
            _ => {
                bail!(UnknownName, self.at, "there is no intrinsic `{name}` with these parameters")
            }
        }
        Ok(Value::nothing(ty))
    }

    fn read_bytes(&self, source: Pointer, ty: Ty, target: Option<Pointer>) -> Result<Value> {
        let place = self.slot(ty, target)?;
        self.copy_bytes(place.address, source, self.layout(ty)?.size, 1)?;
        self.load(place)
    }

    fn atomic(&self, name: &str, arguments: &[Value], ty: Ty) -> Result<Value> {
        let (operation, order) = match name.strip_suffix("_relaxed") {
            Some(operation) => (operation, AtomicOrdering::Monotonic),
            None => (name, AtomicOrdering::SequentiallyConsistent),
        };
        let (builder, address) = (&self.builder, arguments[0].pointer());
        let old = match (operation, &arguments[1..]) {
            ("atomic_load", []) => {
                let value = builder.build_load(self.machine_type(ty)?, address, "")?;
                let load = value.as_instruction_value().expect("a load");
                load.set_atomic_ordering(order).expect("an order for loads");
                value
            }
            ("atomic_store", [value]) => {
                builder
                    .build_store(address, value.get())?
                    .set_atomic_ordering(order)
                    .expect("an order for stores");
                return Ok(Value::nothing(types::unit()));
            }
            ("atomic_swap", [value]) => {
                builder.build_atomicrmw(AtomicRMWBinOp::Xchg, address, value.int(), order)?.into()
            }
            ("atomic_add", [value]) => {
                builder.build_atomicrmw(AtomicRMWBinOp::Add, address, value.int(), order)?.into()
            }
            ("atomic_compare_exchange", [expected, new]) => {
                let pair =
                    builder.build_cmpxchg(address, expected.int(), new.int(), order, order)?;
                builder.build_extract_value(pair, 0, "")?
            }
            _ => {
                bail!(UnknownName, self.at, "there is no intrinsic `{name}` with these parameters")
            }
        };
        Ok(Value::scalar(old, ty))
    }
}
