//! Calls between Osier functions, through values and through method tables, and panics.

use inkwell::types::{BasicMetadataTypeEnum, BasicType, FunctionType};
use inkwell::values::{BasicMetadataValueEnum, BasicValue, FunctionValue};

use super::data::{FIRST_METHOD, slots};
use super::value::{Integer, Place, Pointer, Value, address_type};
use super::{Generator, Role};
use crate::diagnostic::Result;
use crate::items::{CallKind, lang};
use crate::syntax::ast::Mode;
use crate::types::instance::{self, Target};
use crate::types::layout::Scalar;
use crate::types::{Head, Ty};

impl Generator {
    fn returns_in_memory(&self, result: Ty) -> Result<bool> {
        self.layout(result).map(|layout| layout.size > 0 && layout.scalar.is_none())
    }

    /// The types that travel as LLVM parameters: a result in memory, and all inputs with a size.
    pub(super) fn passed(&self, signature: Ty) -> Result<Vec<Ty>> {
        let mut passed =
            Vec::from_iter(self.returns_in_memory(signature.last())?.then(|| signature.last()));
        for &input in signature.inputs() {
            passed.extend((self.layout(input)?.size > 0).then_some(input));
        }
        Ok(passed)
    }

    pub(super) fn function_type(
        &self,
        signature: Ty,
        location: bool,
    ) -> Result<FunctionType<'static>> {
        let passed = self.passed(signature)?.into_iter().chain(location.then(address_type));
        let inputs: Vec<BasicMetadataTypeEnum> =
            passed.map(|ty| Ok(self.machine_type(ty)?.into())).collect::<Result<_>>()?;
        Ok(match self.layout(signature.last())?.scalar {
            Some(scalar) => self.scalar_type(scalar).fn_type(&inputs, false),
            None => self.context.void_type().fn_type(&inputs, false),
        })
    }

    /// Where the result goes, if into memory, and the arguments.
    pub(super) fn parameters(
        &self,
        function: FunctionValue<'static>,
        signature: Ty,
    ) -> Result<(Option<Pointer>, Vec<Value>)> {
        let mut given = function.get_param_iter();
        let result = if self.returns_in_memory(signature.last())? { given.next() } else { None };
        let arguments = signature.inputs().iter().map(|&ty| {
            Ok(Value { ty, machine: if self.layout(ty)?.size > 0 { given.next() } else { None } })
        });
        Ok((result.map(|it| it.into_pointer_value()), arguments.collect::<Result<_>>()?))
    }

    pub(super) fn give_back(&self, value: Value, result: Option<Pointer>) -> Result<()> {
        result.map(|address| self.store(Place::new(address, value.ty), value)).transpose()?;
        let scalar = value.machine.filter(|_| result.is_none());
        self.builder.build_return(scalar.as_ref().map(|it| it as &dyn BasicValue))?;
        Ok(())
    }

    fn invoke(
        &self,
        code: Pointer,
        signature: Ty,
        arguments: &[Value],
        location: Option<Pointer>,
        target: Option<Pointer>,
    ) -> Result<Value> {
        let ty = signature.last();
        let result = self.returns_in_memory(ty)?.then(|| self.slot(ty, target)).transpose()?;
        let mut passed: Vec<BasicMetadataValueEnum> =
            result.iter().map(|it| it.address.into()).collect();
        passed
            .extend(arguments.iter().filter_map(|it| it.machine).map(BasicMetadataValueEnum::from));
        passed.extend(location.map(BasicMetadataValueEnum::from));
        let function_type = self.function_type(signature, location.is_some())?;
        let call = self.builder.build_indirect_call(function_type, code, &passed, "")?;
        Ok(Value {
            ty,
            machine: result.map(|it| it.address.into()).or(call.try_as_basic_value().basic()),
        })
    }

    pub(super) fn call_instance(
        &mut self,
        role: Role,
        ty: Ty,
        arguments: &[Value],
        location: Option<Pointer>,
        target: Option<Pointer>,
    ) -> Result<Value> {
        let code = self.function(role, ty)?.as_global_value().as_pointer_value();
        self.invoke(code, self.signature(role, ty)?, arguments, location, target)
    }

    pub(super) fn call_lang(&mut self, name: &'static str, arguments: Vec<Value>) -> Result<Value> {
        self.call(lang::callee(name, &[]), arguments, None)
    }

    pub(super) fn call(
        &mut self,
        callee: Ty,
        arguments: Vec<Value>,
        target: Option<Pointer>,
    ) -> Result<Value> {
        self.call_from(callee, arguments, target, Self::location)
    }

    /// A call on behalf of a pointer, `Fn` or `dyn`, which has no position to report.
    pub(super) fn call_indirectly(
        &mut self,
        callee: Ty,
        arguments: Vec<Value>,
        target: Option<Pointer>,
    ) -> Result<Value> {
        self.call_from(callee, arguments, target, |out| Ok(out.pointer_type().const_null()))
    }

    fn call_from(
        &mut self,
        callee: Ty,
        mut arguments: Vec<Value>,
        target: Option<Pointer>,
        location: fn(&mut Self) -> Result<Pointer>,
    ) -> Result<Value> {
        let Head::Function(declared) = callee.head else { unreachable!("a function") };
        let callee = match instance::target(declared, callee.arguments, self.at)? {
            Target::Direct(callee) => callee,
            Target::Copy => return self.load(self.deref(arguments[0])?),
            Target::Virtual => {
                let object = self.deref(arguments.remove(0))?;
                return self.call_slot(object, |slot| slot == callee, arguments, target);
            }
        };
        let Head::Function(function) = callee.head else { unreachable!("a function") };
        if function.has_attribute("intrinsic") {
            return self.intrinsic(function.name.text, callee, &arguments, target);
        }
        if function.mode() == Some(Mode::Extern) {
            return self.call_extern(function, arguments, target);
        }
        let location = function.takes_location().then(|| location(self)).transpose()?;
        self.call_instance(Role::Body, callee, &arguments, location, target)
    }

    fn call_slot(
        &mut self,
        object: Place,
        wanted: impl Fn(Ty) -> bool,
        mut arguments: Vec<Value>,
        target: Option<Pointer>,
    ) -> Result<Value> {
        let slots = slots(object.ty, object.ty, self.at)?;
        let index =
            slots.iter().position(|&slot| wanted(slot)).expect("a slot for each virtual method");
        let table = object.extra.expect("a method table").into_pointer_value();
        let code =
            self.load_word(table, FIRST_METHOD + index, Scalar::Pointer)?.into_pointer_value();
        arguments.insert(0, Value::scalar(object.address, address_type()));
        self.invoke(code, self.signature(Role::Slot, slots[index])?, &arguments, None, target)
    }

    pub(super) fn drop_object(&mut self, object: Place) -> Result<()> {
        let table = object.extra.expect("a method table").into_pointer_value();
        let code = self.load_word(table, 0, Scalar::Pointer)?.into_pointer_value();
        let arguments = [Value::scalar(object.address, address_type())];
        self.invoke(code, self.signature(Role::Drop, object.ty)?, &arguments, None, None).map(drop)
    }

    /// Calls whatever is in a place, and consumes it if `once`.
    pub(super) fn call_value(
        &mut self,
        callee: Place,
        once: bool,
        mut arguments: Vec<Value>,
        target: Option<Pointer>,
    ) -> Result<Value> {
        let ty = callee.ty;
        match ty.head {
            Head::Function(_) => self.call_indirectly(ty, arguments, target),
            Head::Constructor(data, variant) => {
                self.construct(Head::Data(data).of(ty.arguments), variant, &arguments, target)
            }
            Head::FnPointer { .. } => {
                self.call_c(self.load(callee)?.pointer(), ty, false, arguments, target)
            }
            Head::Dyn { .. } => {
                let call = lang::trait_named(if once { "FnOnce" } else { "FnMut" });
                self.call_slot(callee, |slot| slot.as_trait() == Some(call), arguments, target)
            }
            Head::Closure(closure) => {
                arguments.insert(0, Value::scalar(callee.address, address_type()));
                let result = self.call_instance(Role::Body, ty, &arguments, None, target)?;
                if once && closure.lowered.get().is_some_and(|it| it.kind != CallKind::Once) {
                    self.drop_place(callee)?;
                }
                Ok(result)
            }
            _ => {
                let frees = once && ty.is("Box");
                let result =
                    self.call_value(self.deref(self.load(callee)?)?, frees, arguments, target)?;
                if frees {
                    self.free_box(callee)?;
                }
                Ok(result)
            }
        }
    }

    /// The address of the `Location` that a panic here reports.
    pub(super) fn location(&mut self) -> Result<Pointer> {
        let own = self.own_location()?;
        let Some(caller) = self.caller else { return Ok(own) };
        let absent = self.builder.build_is_null(caller, "")?;
        Ok(self.builder.build_select(absent, own, caller, "")?.into_pointer_value())
    }

    /// Calls a panicking function of `std`, with the position added, if the test is true.
    pub(super) fn panic_if(
        &mut self,
        test: Integer,
        function: &'static str,
        mut arguments: Vec<Value>,
    ) -> Result<()> {
        if test.get_zero_extended_constant() == Some(0) {
            return Ok(());
        }
        let (panic, next) = (self.new_block(), self.new_block());
        self.builder.build_conditional_branch(test, panic, next)?;
        self.builder.position_at_end(panic);
        arguments.push(Value::scalar(self.location()?, lang::ty("Location", &[])));
        self.call_lang(function, arguments)?;
        self.builder.build_unreachable()?;
        self.builder.position_at_end(next);
        Ok(())
    }
}
