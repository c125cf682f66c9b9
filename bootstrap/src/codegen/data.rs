//! Constant data: values as bytes and addresses, statics, method tables and positions.

use inkwell::module::Linkage;
use inkwell::values::{ArrayValue, GlobalValue};

use super::value::{Machine, Place, Pointer, Value, unsigned_bits};
use super::{Generator, Role};
use crate::constant::{self, Value as Constant};
use crate::diagnostic::Result;
use crate::items::{Definition, declared_bounds, lang};
use crate::source::Position;
use crate::support::{Id, Map, leak};
use crate::types::layout::{Scalar, Tag, WORD};
use crate::types::solver::Solver;
use crate::types::{self, Head, Ty, instance};

/// A method table starts with the drop function, the size and the alignment.
pub const FIRST_METHOD: usize = 3;

/// Bytes, and the addresses that stand at some of their offsets.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Image {
    bytes: Vec<u8>,
    addresses: Vec<(u64, Pointer)>,
    align: u64,
}

#[derive(Default)]
pub struct Globals {
    constants: Map<Image, Pointer>,
    statics: Map<Id<Definition>, Pointer>,
    tables: Map<(Ty, Ty), Pointer>,
    locations: Map<Position, Pointer>,
}

impl Image {
    fn new(size: u64, align: u64) -> Image {
        Image { bytes: vec![0; size as usize], addresses: Vec::new(), align }
    }

    fn write(&mut self, offset: u64, bytes: &[u8]) {
        self.bytes[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn write_word(&mut self, offset: u64, word: Machine) {
        match word {
            Machine::PointerValue(address) => self.addresses.push((offset, address)),
            _ => {
                let number =
                    word.into_int_value().get_zero_extended_constant().expect("a constant");
                self.write(offset, &number.to_le_bytes());
            }
        }
    }
}

/// The entries of the table for `subject` as the `dyn` type `object`: methods, and `Fn` goals.
pub fn slots(object: Ty, subject: Ty, at: Position) -> Result<Vec<Ty>> {
    let mut slots = Vec::new();
    for goal in declared_bounds(object)?.into_iter().filter(|goal| goal.first() == object) {
        let Some(owner) = goal.as_trait() else { continue };
        let goal = instance::concrete(goal, &[], at)?.with_subject(object, subject);
        slots.extend((owner.is("FnOnce") || owner.is("FnMut")).then_some(goal));
        for &member in &owner.members {
            slots.extend(member.is_virtual()?.then(|| Head::Function(member).of(goal.arguments)));
        }
    }
    Ok(slots)
}

impl Generator {
    /// A constant as a value that its user owns.
    pub(super) fn constant(
        &mut self,
        value: Constant,
        ty: Ty,
        target: Option<Pointer>,
    ) -> Result<Value> {
        let layout = self.layout(ty)?;
        match (value, layout.scalar) {
            _ if layout.size == 0 => Ok(Value::nothing(ty)),
            (Constant::Int(number), Some(Scalar::Bool | Scalar::Int(_))) => {
                let int = self.machine_type(ty)?.into_int_type();
                Ok(Value::scalar(
                    int.const_int(unsigned_bits(number, int.get_bit_width()), false),
                    ty,
                ))
            }
            (Constant::Float(number), _) => {
                Ok(Value::scalar(self.machine_type(ty)?.into_float_type().const_float(number), ty))
            }
            (Constant::Ref(pointee, stored), _) => {
                let place = self.constant_place(*pointee, stored, ty.first())?;
                self.refer(place, ty, target)
            }
            _ => {
                let (source, copy) = (self.constant_place(value, ty, ty)?, self.slot(ty, target)?);
                self.store(copy, self.load(source)?)?;
                self.load(copy)
            }
        }
    }

    /// Read-only memory with a value of type `stored`, seen as type `ty`.
    fn constant_place(&mut self, value: Constant, stored: Ty, ty: Ty) -> Result<Place> {
        let stored = match stored.head {
            Head::Str => types::array(types::u8(), value.length()),
            Head::Slice => types::array(stored.first(), value.length()),
            _ => stored,
        };
        let address = match value {
            Constant::Static(definition) => self.static_address(definition)?,
            _ => {
                let image = self.image(value, stored)?;
                self.intern(image)
            }
        };
        self.unsize(Place::new(address, stored), ty)
    }

    /// The same memory, as a slice, `str` or `dyn` type if `ty` is one.
    fn unsize(&mut self, place: Place, ty: Ty) -> Result<Place> {
        let extra = match ty.head {
            Head::Dyn { .. } if !place.ty.is_dyn() => Some(self.method_table(place.ty, ty)?.into()),
            Head::Str | Head::Slice => Some(self.length(place).into()),
            _ => place.extra,
        };
        Ok(Place { ty, extra, ..place })
    }

    pub(super) fn convert(
        &mut self,
        value: Value,
        ty: Ty,
        target: Option<Pointer>,
    ) -> Result<Value> {
        match (value.ty.head, ty.head) {
            (Head::FnPointer { .. }, _) => Ok(Value { ty, ..value }),
            (_, Head::FnPointer { .. }) => {
                Ok(Value::scalar(self.address_of(Role::ForC, value.ty)?, ty))
            }
            _ => {
                let place = self.unsize(self.deref(value)?, ty.first())?;
                self.refer(place, ty, target)
            }
        }
    }

    fn address_of(&mut self, role: Role, ty: Ty) -> Result<Pointer> {
        Ok(self.function(role, ty)?.as_global_value().as_pointer_value())
    }

    fn image(&mut self, value: Constant, ty: Ty) -> Result<Image> {
        let layout = self.layout(ty)?;
        let mut image = Image::new(layout.size, layout.align);
        self.write(&mut image, 0, value, ty).map(|()| image)
    }

    fn write(&mut self, image: &mut Image, offset: u64, value: Constant, ty: Ty) -> Result<()> {
        let layout = self.layout(ty)?;
        match value {
            _ if layout.size == 0 => {}
            Constant::Undefined | Constant::Static(_) => {}
            Constant::Int(number) => {
                image.write(offset, &number.to_le_bytes()[..layout.size as usize])
            }
            Constant::Float(number) if layout.size == 4 => {
                image.write(offset, &(number as f32).to_le_bytes())
            }
            Constant::Float(number) => image.write(offset, &number.to_le_bytes()),
            Constant::Bytes(bytes) => image.write(offset, bytes),
            Constant::Function(function) => {
                image.addresses.push((offset, self.address_of(Role::ForC, function)?))
            }
            Constant::Ref(pointee, stored) => {
                let place = self.constant_place(*pointee, stored, ty.first())?;
                image.addresses.push((offset, place.address));
                place.extra.inspect(|&extra| image.write_word(offset + WORD, extra));
            }
            Constant::Parts(variant, parts) if ty.head != Head::Array => {
                let variant = &layout.variants[variant];
                if let Tag::Direct(int) = layout.tag {
                    image.write(
                        offset,
                        &variant.discriminant.to_le_bytes()[..int.bits as usize / 8],
                    );
                }
                for (index, &part) in parts.iter().enumerate() {
                    self.write(
                        image,
                        offset + variant.offsets[index],
                        part,
                        variant.fields[index],
                    )?;
                }
            }
            Constant::Repeat(Constant::Int(0), _) => {}
            Constant::Parts(..) | Constant::Repeat(..) => {
                let stride = self.layout(ty.first())?.size;
                for index in 0..value.length() {
                    self.write(
                        image,
                        offset + index as u64 * stride,
                        value.part(index),
                        ty.first(),
                    )?;
                }
            }
        }
        Ok(())
    }

    /// An array of bytes, or if `as_words` of pointers, which can hold numbers and addresses alike.
    fn initializer(&self, image: &Image, as_words: bool) -> ArrayValue<'static> {
        let pointer = self.pointer_type();
        if !as_words {
            return self.context.const_string(&image.bytes, false);
        }
        let word =
            |bytes: &[u8; 8]| self.word(u64::from_le_bytes(*bytes)).const_to_pointer(pointer);
        let mut words: Vec<_> = image.bytes.as_chunks().0.iter().map(word).collect();
        image
            .addresses
            .iter()
            .for_each(|&(offset, address)| words[(offset / WORD) as usize] = address);
        pointer.const_array(&words)
    }

    fn add_global(&self, name: &str, image: &Image, as_words: bool) -> GlobalValue<'static> {
        let initializer = self.initializer(image, as_words);
        let global = self.module.add_global(initializer.get_type(), None, name);
        global.set_initializer(&initializer);
        global.set_alignment(image.align as u32);
        global
    }

    fn intern(&mut self, image: Image) -> Pointer {
        if let Some(&address) = self.globals.constants.get(&image) {
            return address;
        }
        let global = self.add_global("", &image, !image.addresses.is_empty());
        global.set_linkage(Linkage::Private);
        global.set_constant(true);
        global.set_unnamed_addr(true);
        *self.globals.constants.entry(image).or_insert(global.as_pointer_value())
    }

    pub(super) fn static_address(&mut self, definition: Id<Definition>) -> Result<Pointer> {
        if let Some(&address) = self.globals.statics.get(&definition) {
            return Ok(address);
        }
        let named = Head::Function(definition).alone();
        let ty = instance::signature(named, self.at)?.last();
        // The global exists before its value, which may refer to it.
        let (blank, name) =
            (self.image(Constant::Undefined, ty)?, super::symbol(Role::Body, named));
        let global = self.add_global(&name, &blank, blank.align >= WORD);
        global.set_linkage(Linkage::Internal);
        global.set_thread_local(definition.has_attribute("thread_local"));
        self.globals.statics.insert(definition, global.as_pointer_value());
        let image = self.image(constant::value_of(named, self.at)?, ty)?;
        global.set_initializer(&self.initializer(&image, blank.align >= WORD));
        Ok(global.as_pointer_value())
    }

    fn method_table(&mut self, subject: Ty, object: Ty) -> Result<Pointer> {
        if let Some(&table) = self.globals.tables.get(&(subject, object)) {
            return Ok(table);
        }
        let (layout, at) = (self.layout(subject)?, self.at);
        let mut words = vec![
            self.address_of(Role::Drop, subject)?.into(),
            self.word(layout.size).into(),
            self.word(layout.align).into(),
        ];
        for slot in slots(object, subject, at)? {
            // A method whose `where` clause fails for this type can never be called.
            let mut solver = Solver::default();
            solver.reveals = true;
            let callable = match slot.head {
                Head::Function(method) => solver.allows(|it| {
                    it.require_all(method.scope.predicates()?, slot.arguments, at).map(|()| true)
                })?,
                _ => true,
            };
            words.push(if callable {
                self.address_of(Role::Slot, slot)?.into()
            } else {
                self.word(0).into()
            });
        }
        let mut image = Image::new(words.len() as u64 * WORD, WORD);
        (0..).zip(words).for_each(|(index, word)| image.write_word(index * WORD, word));
        let table = self.intern(image);
        self.globals.tables.insert((subject, object), table);
        Ok(table)
    }

    pub(super) fn own_location(&mut self) -> Result<Pointer> {
        if let Some(&address) = self.globals.locations.get(&self.at) {
            return Ok(address);
        }
        let (data, (line, column)) = (lang::data("Location"), self.at.line_and_column());
        let name = format!("{}\0", self.at.source().name).leak().as_bytes();
        let fields =
            (0..data.variant(0).fields.len()).map(|index| match &*data.field_name(0, index) {
                "file" => Constant::Ref(leak(Constant::Bytes(name)), Head::Str.alone()),
                "line" => Constant::Int(line as i128),
                _ => Constant::Int(column as i128),
            });
        let value = Constant::Parts(0, fields.collect::<Vec<_>>().leak());
        let address = self.constant_place(value, data.ty(), data.ty())?.address;
        self.globals.locations.insert(self.at, address);
        Ok(address)
    }
}
