//! Values and places, and moving between the two.

use inkwell::types::{BasicTypeEnum, PointerType};
use inkwell::values::{BasicValue, BasicValueEnum, IntValue, PointerValue};
use inkwell::{AddressSpace, IntPredicate};

use super::Generator;
use crate::diagnostic::Result;
use crate::types::layout::{self, Layout, Scalar, Tag, WORD};
use crate::types::{self, Head, Ty};

pub type Pointer = PointerValue<'static>;
pub type Integer = IntValue<'static>;
pub type Machine = BasicValueEnum<'static>;

#[derive(Clone, Copy)]
pub struct Value {
    pub ty: Ty,
    /// The value itself if its layout is a scalar, else its address; nothing if its size is 0.
    pub machine: Option<Machine>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub ty: Ty,
    pub address: Pointer,
    /// The length or method table of an unsized type.
    pub extra: Option<Machine>,
}

/// The type of an address whose pointee does not matter.
pub fn address_type() -> Ty {
    Head::Pointer(true).of(&[types::u8()])
}

impl Value {
    pub fn nothing(ty: Ty) -> Value {
        Value { ty, machine: None }
    }

    pub fn scalar(machine: impl BasicValue<'static>, ty: Ty) -> Value {
        Value { ty, machine: Some(machine.as_basic_value_enum()) }
    }

    pub fn get(self) -> Machine {
        self.machine.expect("a value with a size")
    }

    pub fn int(self) -> Integer {
        self.get().into_int_value()
    }

    pub fn pointer(self) -> Pointer {
        self.get().into_pointer_value()
    }
}

impl Place {
    pub fn new(address: Pointer, ty: Ty) -> Place {
        Place { ty, address, extra: None }
    }
}

impl Generator {
    pub(super) fn layout(&self, ty: Ty) -> Result<&'static Layout> {
        layout::layout(ty, self.at)
    }

    pub(super) fn pointer_type(&self) -> PointerType<'static> {
        self.context.ptr_type(AddressSpace::default())
    }

    pub(super) fn word(&self, value: u64) -> Integer {
        self.context.i64_type().const_int(value, false)
    }

    pub(super) fn scalar_type(&self, scalar: Scalar) -> BasicTypeEnum<'static> {
        match scalar {
            Scalar::Bool => self.context.bool_type().into(),
            Scalar::Int(8) => self.context.i8_type().into(),
            Scalar::Int(16) => self.context.i16_type().into(),
            Scalar::Int(32) => self.context.i32_type().into(),
            Scalar::Int(_) => self.context.i64_type().into(),
            Scalar::Float(32) => self.context.f32_type().into(),
            Scalar::Float(_) => self.context.f64_type().into(),
            Scalar::Pointer => self.pointer_type().into(),
        }
    }

    /// How a value of the type is held: as itself or as its address.
    pub(super) fn machine_type(&self, ty: Ty) -> Result<BasicTypeEnum<'static>> {
        Ok(self.scalar_type(self.layout(ty)?.scalar.unwrap_or(Scalar::Pointer)))
    }

    pub(super) fn allocate(&self, size: u64, align: u64) -> Result<Pointer> {
        if size == 0 {
            return Ok(self.word(align).const_to_pointer(self.pointer_type()));
        }
        let slot = self.slots.build_alloca(self.context.i8_type().array_type(size as u32), "")?;
        set_alignment(slot, align);
        Ok(slot)
    }

    /// The place at `address` if that is given, else a new one on the stack.
    pub(super) fn slot(&self, ty: Ty, address: Option<Pointer>) -> Result<Place> {
        let Layout { size, align, .. } = *self.layout(ty)?;
        Ok(Place::new(address.map_or_else(|| self.allocate(size, align), Ok)?, ty))
    }

    /// A place that holds the value: its own, if it has one.
    pub(super) fn spill(&self, value: Value) -> Result<Place> {
        let in_memory =
            value.machine.filter(|_| self.layout(value.ty).is_ok_and(|it| it.scalar.is_none()));
        let place = self.slot(value.ty, in_memory.map(Machine::into_pointer_value))?;
        self.store(place, value).map(|()| place)
    }

    /// A value in memory is not copied, so it must be used before the place changes.
    pub(super) fn load(&self, Place { ty, address, .. }: Place) -> Result<Value> {
        let layout = self.layout(ty)?;
        Ok(match layout.scalar {
            _ if layout.size == 0 => Value::nothing(ty),
            None => Value::scalar(address, ty),
            Some(Scalar::Bool) => {
                let byte =
                    self.builder.build_load(self.context.i8_type(), address, "")?.into_int_value();
                Value::scalar(
                    self.builder.build_int_truncate(byte, self.context.bool_type(), "")?,
                    ty,
                )
            }
            Some(scalar) => {
                Value::scalar(self.builder.build_load(self.scalar_type(scalar), address, "")?, ty)
            }
        })
    }

    pub(super) fn store(&self, place: Place, value: Value) -> Result<()> {
        let Some(machine) = value.machine else { return Ok(()) };
        let layout = self.layout(value.ty)?;
        match layout.scalar {
            None if machine == place.address => {}
            None => self.copy_bytes(place.address, value.pointer(), layout.size, layout.align)?,
            Some(Scalar::Bool) => {
                let byte =
                    self.builder.build_int_z_extend(value.int(), self.context.i8_type(), "")?;
                self.builder.build_store(place.address, byte)?;
            }
            Some(_) => _ = self.builder.build_store(place.address, machine)?,
        }
        Ok(())
    }

    pub(super) fn copy_bytes(
        &self,
        target: Pointer,
        source: Pointer,
        size: u64,
        align: u64,
    ) -> Result<()> {
        self.builder.build_memcpy(target, align as u32, source, align as u32, self.word(size))?;
        Ok(())
    }

    pub(super) fn offset(&self, address: Pointer, bytes: u64) -> Result<Pointer> {
        if bytes == 0 { Ok(address) } else { self.advance(address, 1, self.word(bytes)) }
    }

    pub(super) fn advance(&self, address: Pointer, stride: u64, count: Integer) -> Result<Pointer> {
        let element = self.context.i8_type().array_type(stride as u32);
        // SAFETY: one index fits any element type.
        Ok(unsafe { self.builder.build_in_bounds_gep(element, address, &[count], "")? })
    }

    pub(super) fn field(&self, place: Place, variant: usize, index: usize) -> Result<Place> {
        if place.ty.head == Head::Array {
            return self.element(place, self.word(index as u64));
        }
        let variant = &self.layout(place.ty)?.variants[variant];
        Ok(Place::new(self.offset(place.address, variant.offsets[index])?, variant.fields[index]))
    }

    pub(super) fn element(&self, items: Place, index: Integer) -> Result<Place> {
        let ty = items.ty.first();
        Ok(Place::new(self.advance(items.address, self.layout(ty)?.size, index)?, ty))
    }

    pub(super) fn length(&self, items: Place) -> Integer {
        let fixed = || self.word(items.ty.last().as_constant().expect("an array") as u64);
        items.extra.map_or_else(fixed, Machine::into_int_value)
    }

    /// What a reference, pointer or box points to.
    pub(super) fn deref(&self, pointer: Value) -> Result<Place> {
        let ty = pointer.ty.first();
        if !ty.is_unsized() {
            return Ok(Place::new(pointer.pointer(), ty));
        }
        let address = self.load_word(pointer.pointer(), 0, Scalar::Pointer)?.into_pointer_value();
        let extra = if ty.is_dyn() { Scalar::Pointer } else { Scalar::Int(64) };
        Ok(Place { ty, address, extra: Some(self.load_word(pointer.pointer(), 1, extra)?) })
    }

    pub(super) fn load_word(
        &self,
        table: Pointer,
        index: usize,
        scalar: Scalar,
    ) -> Result<Machine> {
        let address = self.offset(table, index as u64 * WORD)?;
        Ok(self.builder.build_load(self.scalar_type(scalar), address, "")?)
    }

    /// A reference, pointer or box of type `ty` to the place.
    pub(super) fn refer(&self, place: Place, ty: Ty, target: Option<Pointer>) -> Result<Value> {
        let Some(extra) = place.extra else { return Ok(Value::scalar(place.address, ty)) };
        let pair = self.slot(ty, target)?.address;
        self.builder.build_store(pair, place.address)?;
        self.builder.build_store(self.offset(pair, WORD)?, extra)?;
        Ok(Value::scalar(pair, ty))
    }

    pub(super) fn size_and_align(&self, place: Place) -> Result<[Integer; 2]> {
        let Some(extra) = place.extra else {
            let layout = self.layout(place.ty)?;
            return Ok([self.word(layout.size), self.word(layout.align)]);
        };
        if place.ty.is_dyn() {
            let entry = |index| self.load_word(extra.into_pointer_value(), index, Scalar::Int(64));
            return Ok([entry(1)?.into_int_value(), entry(2)?.into_int_value()]);
        }
        let element = self.layout(place.ty.arguments.first().copied().unwrap_or(types::u8()))?;
        let size =
            self.builder.build_int_mul(extra.into_int_value(), self.word(element.size), "")?;
        Ok([size, self.word(element.align)])
    }

    pub(super) fn construct(
        &self,
        ty: Ty,
        variant: usize,
        fields: &[Value],
        target: Option<Pointer>,
    ) -> Result<Value> {
        let layout = self.layout(ty)?;
        let tag = |int: types::Int| {
            let tag_type = self.scalar_type(Scalar::Int(int.bits)).into_int_type();
            tag_type
                .const_int(unsigned_bits(layout.variants[variant].discriminant, int.bits), false)
        };
        match (layout.tag, layout.scalar, fields.iter().find_map(|field| field.machine)) {
            (Tag::Direct(int), Some(_), _) => return Ok(Value::scalar(tag(int), ty)),
            (_, Some(_), machine) => {
                return Ok(Value::scalar(
                    machine.unwrap_or(self.pointer_type().const_null().into()),
                    ty,
                ));
            }
            _ => {}
        }
        let place = self.slot(ty, target)?;
        match layout.tag {
            Tag::Direct(int) => _ = self.builder.build_store(place.address, tag(int))?,
            Tag::Null { offset, empty } if empty == variant => {
                self.builder.build_store(
                    self.offset(place.address, offset)?,
                    self.pointer_type().const_null(),
                )?;
            }
            _ => {}
        }
        for (index, &field) in fields.iter().enumerate() {
            self.store(self.field(place, variant, index)?, field)?;
        }
        self.load(place)
    }

    pub(super) fn is_variant(&self, place: Place, variant: usize) -> Result<Integer> {
        let layout = self.layout(place.ty)?;
        Ok(match layout.tag {
            Tag::None => self.context.bool_type().const_all_ones(),
            Tag::Direct(int) => {
                let tag = self.load_word(place.address, 0, Scalar::Int(int.bits))?.into_int_value();
                let wanted = unsigned_bits(layout.variants[variant].discriminant, int.bits);
                self.builder.build_int_compare(
                    IntPredicate::EQ,
                    tag,
                    tag.get_type().const_int(wanted, false),
                    "",
                )?
            }
            Tag::Null { offset, empty } => {
                let word =
                    self.load_word(self.offset(place.address, offset)?, 0, Scalar::Pointer)?;
                let test = if variant == empty { IntPredicate::EQ } else { IntPredicate::NE };
                self.builder.build_int_compare(
                    test,
                    word.into_pointer_value(),
                    self.pointer_type().const_null(),
                    "",
                )?
            }
        })
    }

    pub(super) fn discriminant(&self, place: Place) -> Result<Integer> {
        let layout = self.layout(place.ty)?;
        let of = |variant| {
            self.word(
                layout
                    .variants
                    .get(variant)
                    .map_or(0, |it: &layout::Variant| it.discriminant as u64),
            )
        };
        Ok(match layout.tag {
            Tag::None => of(0),
            Tag::Direct(int) => {
                let tag = self.load_word(place.address, 0, Scalar::Int(int.bits))?.into_int_value();
                self.builder.build_int_cast_sign_flag(
                    tag,
                    self.context.i64_type(),
                    int.signed,
                    "",
                )?
            }
            Tag::Null { .. } => self
                .builder
                .build_select(self.is_variant(place, 0)?, of(0), of(1), "")?
                .into_int_value(),
        })
    }
}

/// The low bits of a number, as LLVM wants its constants.
pub fn unsigned_bits(value: i128, bits: u32) -> u64 {
    value as u64 & (u64::MAX >> (64 - bits))
}

/// Sets the alignment of a stack slot or a load.
pub fn set_alignment(value: impl BasicValue<'static>, align: u64) {
    let instruction = value.as_instruction_value().expect("an instruction");
    instruction.set_alignment(align as u32).expect("a power of two");
}
