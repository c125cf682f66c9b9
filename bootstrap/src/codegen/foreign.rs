//! The C calling convention of x86-64 System V, for `extern`, `export` and function pointers.

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Linkage;
use inkwell::types::{AnyType, BasicMetadataTypeEnum, BasicType, BasicTypeEnum, FunctionType};
use inkwell::values::{BasicMetadataValueEnum, BasicValue, FunctionValue};

use super::value::{Machine, Place, Pointer, Value};
use super::{Generator, Role};
use crate::diagnostic::Result;
use crate::items::Definition;
use crate::support::Id;
use crate::types::layout::{Scalar, Tag, WORD};
use crate::types::{self, Head, Int, Ty, instance};

/// How one value crosses the boundary.
enum Passing {
    /// As the scalar that it is.
    Direct(Scalar),
    /// As up to two words, each in an integer or a float register.
    Words(Vec<Scalar>),
    Memory,
}

struct Convention {
    result: Passing,
    inputs: Vec<Passing>,
    function_type: FunctionType<'static>,
    attributes: Vec<(AttributeLoc, Attribute)>,
}

impl Generator {
    /// Clears `floats` for each word of the value that holds anything but floats.
    fn find_integers(&self, ty: Ty, offset: u64, floats: &mut [bool]) -> Result<()> {
        let layout = self.layout(ty)?;
        match ty.head {
            _ if layout.size == 0 => {}
            Head::Float(_) => {}
            Head::Array => {
                let stride = self.layout(ty.first())?.size as usize;
                (offset..offset + layout.size)
                    .step_by(stride)
                    .try_for_each(|at| self.find_integers(ty.first(), at, floats))?;
            }
            _ if layout.variants.is_empty() => floats
                [(offset / WORD) as usize..(offset + layout.size).div_ceil(WORD) as usize]
                .fill(false),
            _ => {
                floats[(offset / WORD) as usize] &= !matches!(layout.tag, Tag::Direct(_));
                for (&field, start) in
                    layout.variants.iter().flat_map(|it| it.fields.iter().zip(&it.offsets))
                {
                    self.find_integers(field, offset + start, floats)?;
                }
            }
        }
        Ok(())
    }

    fn classify(&self, ty: Ty) -> Result<Passing> {
        let layout = self.layout(ty)?;
        if layout.scalar.is_some() || layout.size > 2 * WORD {
            return Ok(layout.scalar.map_or(Passing::Memory, Passing::Direct));
        }
        let mut floats = vec![true; layout.size.div_ceil(WORD) as usize];
        self.find_integers(ty, 0, &mut floats)?;
        let word = |float| if float { Scalar::Float(64) } else { Scalar::Int(64) };
        Ok(Passing::Words(floats.into_iter().map(word).collect()))
    }

    /// `fixed` is the number of declared parameters of a variadic function.
    fn convention(&self, signature: Ty, fixed: Option<usize>) -> Result<Convention> {
        let (result, mut inputs, mut attributes) =
            (self.classify(signature.last())?, Vec::new(), Vec::new());
        let bytes = |name, ty| {
            let array = self.context.i8_type().array_type(self.layout(ty)?.size as u32);
            Result::Ok(self.context.create_type_attribute(
                Attribute::get_named_enum_kind_id(name),
                array.as_any_type_enum(),
            ))
        };
        let extension = |ty: Ty, scalar| {
            let name =
                if ty.as_int().is_some_and(|int| int.signed) { "signext" } else { "zeroext" };
            matches!(scalar, Scalar::Bool | Scalar::Int(8 | 16)).then(|| self.attribute(name, 0))
        };
        let mut parts = Vec::new();
        let returned: Option<BasicTypeEnum> = match &result {
            Passing::Direct(scalar) => {
                attributes.extend(
                    extension(signature.last(), *scalar).map(|it| (AttributeLoc::Return, it)),
                );
                Some(self.scalar_type(*scalar))
            }
            Passing::Words(words) => {
                let fields: Vec<_> = words.iter().map(|&word| self.scalar_type(word)).collect();
                (!words.is_empty()).then(|| self.context.struct_type(&fields, false).into())
            }
            Passing::Memory => {
                attributes.push((AttributeLoc::Param(0), bytes("sret", signature.last())?));
                parts.push(Scalar::Pointer);
                None
            }
        };
        let (mut integers, mut floats, mut declared) = (6 - parts.len(), 8, parts.len());
        for (index, &ty) in signature.inputs().iter().enumerate() {
            let (mut passing, place) =
                (self.classify(ty)?, AttributeLoc::Param(parts.len() as u32));
            let words = match &passing {
                Passing::Direct(scalar) => vec![*scalar],
                Passing::Words(words) => words.clone(),
                Passing::Memory => Vec::new(),
            };
            let in_floats = words.iter().filter(|word| matches!(word, Scalar::Float(_))).count();
            if in_floats <= floats && words.len() - in_floats <= integers {
                (integers, floats) = (integers - (words.len() - in_floats), floats - in_floats);
            } else if let Passing::Words(_) = passing {
                // A record goes on the stack as a whole if the registers left cannot hold it.
                passing = Passing::Memory;
            }
            match passing {
                Passing::Memory => attributes
                    .extend([(place, bytes("byval", ty)?), (place, self.attribute("align", WORD))]),
                Passing::Direct(scalar) => {
                    attributes.extend(extension(ty, scalar).map(|it| (place, it)))
                }
                Passing::Words(_) => {}
            }
            parts.extend(if let Passing::Memory = passing { vec![Scalar::Pointer] } else { words });
            inputs.push(passing);
            if fixed.is_none_or(|fixed| index < fixed) {
                declared = parts.len();
            }
        }
        let parts: Vec<BasicMetadataTypeEnum> =
            parts[..declared].iter().map(|&it| self.scalar_type(it).into()).collect();
        let function_type = match returned {
            Some(returned) => returned.fn_type(&parts, fixed.is_some()),
            None => self.context.void_type().fn_type(&parts, fixed.is_some()),
        };
        Ok(Convention { result, inputs, function_type, attributes })
    }

    /// A copy of the value that is aligned and padded to whole words.
    fn padded(&self, value: Value) -> Result<Pointer> {
        let address = self.allocate(self.layout(value.ty)?.size.next_multiple_of(WORD), WORD)?;
        self.store(Place::new(address, value.ty), value).map(|()| address)
    }

    fn split(&self, value: Value, passing: &Passing) -> Result<Vec<Machine>> {
        match passing {
            Passing::Direct(_) => Ok(vec![value.get()]),
            Passing::Memory => Ok(vec![self.padded(value)?.into()]),
            Passing::Words(words) => {
                let address = self.padded(value)?;
                words
                    .iter()
                    .enumerate()
                    .map(|(index, &word)| self.load_word(address, index, word))
                    .collect()
            }
        }
    }

    fn assemble(
        &self,
        ty: Ty,
        passing: &Passing,
        parts: &mut impl Iterator<Item = Machine>,
    ) -> Result<Value> {
        let Passing::Words(words) = passing else { return Ok(Value { ty, machine: parts.next() }) };
        let address = self.allocate(words.len() as u64 * WORD, WORD)?;
        for (index, part) in (0..).zip(parts.take(words.len())) {
            self.builder.build_store(self.offset(address, index * WORD)?, part)?;
        }
        self.load(Place::new(address, ty))
    }

    pub(super) fn call_extern(
        &mut self,
        function: Id<Definition>,
        mut arguments: Vec<Value>,
        target: Option<Pointer>,
    ) -> Result<Value> {
        let signature = instance::signature(Head::Function(function).alone(), self.at)?;
        for argument in &mut arguments[signature.inputs().len()..] {
            if argument.ty == types::bool() || argument.ty.as_int().is_some_and(|int| int.bits < 32)
            {
                *argument =
                    self.cast(*argument, Head::Int(Int { signed: true, bits: 32 }).alone(), true)?;
            }
        }
        let declared = match self.module.get_function(function.symbol()) {
            Some(declared) => declared,
            None => {
                let fixed = function.is_variadic().then_some(signature.inputs().len());
                let convention = self.convention(signature, fixed)?;
                let declared =
                    self.module.add_function(function.symbol(), convention.function_type, None);
                convention
                    .attributes
                    .into_iter()
                    .for_each(|(place, it)| declared.add_attribute(place, it));
                declared
            }
        };
        self.call_c(
            declared.as_global_value().as_pointer_value(),
            signature,
            function.is_variadic(),
            arguments,
            target,
        )
    }

    pub(super) fn call_c(
        &mut self,
        code: Pointer,
        signature: Ty,
        variadic: bool,
        arguments: Vec<Value>,
        target: Option<Pointer>,
    ) -> Result<Value> {
        let (ty, given) = (signature.last(), arguments.iter().map(|it| it.ty).collect::<Vec<_>>());
        let fixed = variadic.then_some(signature.inputs().len());
        let convention = self.convention(types::signature(&given, ty, true), fixed)?;
        let result = matches!(convention.result, Passing::Memory)
            .then(|| self.slot(ty, target))
            .transpose()?;
        let mut parts: Vec<BasicMetadataValueEnum> =
            result.iter().map(|it| it.address.into()).collect();
        for (&argument, passing) in arguments.iter().zip(&convention.inputs) {
            parts.extend(
                self.split(argument, passing)?.into_iter().map(BasicMetadataValueEnum::from),
            );
        }
        let call = self.builder.build_indirect_call(convention.function_type, code, &parts, "")?;
        convention.attributes.into_iter().for_each(|(place, it)| call.add_attribute(place, it));
        let parts = match call.try_as_basic_value().basic() {
            Some(Machine::StructValue(words)) => {
                let indices = 0..words.get_type().count_fields();
                indices
                    .map(|index| Ok(self.builder.build_extract_value(words, index, "")?))
                    .collect::<Result<_>>()?
            }
            other => Vec::from_iter(other.or(result.map(|it| it.address.into()))),
        };
        self.assemble(ty, &convention.result, &mut parts.into_iter())
    }

    pub(super) fn declare_for_c(
        &self,
        name: &str,
        signature: Ty,
    ) -> Result<FunctionValue<'static>> {
        let convention = self.convention(signature, None)?;
        let function = self.add_function(name, convention.function_type);
        convention.attributes.into_iter().for_each(|(place, it)| function.add_attribute(place, it));
        Ok(function)
    }

    /// Fills a function that C can call with a call of `callee`, which has no size.
    pub(super) fn define_for_c(
        &mut self,
        function: FunctionValue<'static>,
        callee: Ty,
        signature: Ty,
    ) -> Result<()> {
        let (convention, mut parts) =
            (self.convention(signature, None)?, function.get_param_iter());
        let result = if let Passing::Memory = convention.result { parts.next() } else { None };
        let result = result.map(Machine::into_pointer_value);
        let inputs = signature.inputs().iter().zip(&convention.inputs);
        let arguments = inputs
            .map(|(&ty, passing)| self.assemble(ty, passing, &mut parts))
            .collect::<Result<_>>()?;
        let value = self.call_value(self.slot(callee, None)?, false, arguments, result)?;
        match &convention.result {
            Passing::Words(words) if !words.is_empty() => {
                let words = self.builder.build_load(
                    convention.function_type.get_return_type().expect("words"),
                    self.padded(value)?,
                    "",
                )?;
                self.builder.build_return(Some(&words as &dyn BasicValue))?;
                Ok(())
            }
            _ => self.give_back(value, result),
        }
    }

    pub(super) fn export(&mut self, definition: Id<Definition>) -> Result<()> {
        let name = definition.symbol();
        ensure!(
            self.module.get_function(name).is_none(),
            DuplicateDefinition,
            self.at,
            "`{name}` is exported twice"
        );
        let function = self.function(Role::ForC, Head::Function(definition).alone())?;
        function.as_global_value().set_name(name);
        function.set_linkage(Linkage::External);
        Ok(())
    }
}
