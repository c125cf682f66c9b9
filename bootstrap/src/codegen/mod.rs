//! Generates LLVM IR for every instance that the program reaches.
//!
//! A value is nothing, one scalar, or bytes in memory. Between Osier functions, memory travels as
//! a pointer to a copy that the callee owns; `foreign.rs` has the C convention.

mod arithmetic;
mod body;
mod call;
mod data;
mod drop;
mod foreign;
mod intrinsics;
mod value;

use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::basic_block::BasicBlock;
use inkwell::builder::{Builder, BuilderError};
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::targets::TargetMachine;
use inkwell::types::FunctionType;
use inkwell::values::{FunctionValue, IntValue};

use crate::diagnostic::{Error, Result};
use crate::items::{Definition, Owner, lang};
use crate::source::Position;
use crate::support::{Id, Map, join, leak};
use crate::syntax::ast::Mode;
use crate::types::solver::MAX_DEPTH;
use crate::types::{self, Head, Int, Ty, instance};
use value::{Pointer, Value};

/// The builder fails only when it is misused, whatever the program.
impl From<BuilderError> for Error {
    fn from(error: BuilderError) -> Error {
        panic!("invalid use of LLVM: {error}")
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    /// The body of a function or closure.
    Body,
    /// Drops the value at a pointer.
    Drop,
    /// An entry of a method table: a method, or for an `Fn` goal a call.
    Slot,
    /// What a function pointer points to.
    ForC,
}

#[derive(Clone, Copy)]
struct Instance {
    role: Role,
    ty: Ty,
    function: FunctionValue<'static>,
    /// How many ever larger types led here, and from where.
    depth: usize,
    at: Position,
}

struct Generator {
    context: &'static Context,
    module: Module<'static>,
    builder: Builder<'static>,
    /// Stands in the entry block, where all stack slots go.
    slots: Builder<'static>,
    functions: Map<(Role, Ty), FunctionValue<'static>>,
    waiting: Vec<Instance>,
    globals: data::Globals,
    current: Option<Instance>,
    at: Position,
    /// The position that the current function was given to report, which may be null.
    caller: Option<Pointer>,
}

/// Generates the definitions that are not generic and all that they reach, and `main` if given.
pub fn generate(
    roots: &[Id<Definition>],
    main: Option<Id<Definition>>,
    machine: &TargetMachine,
) -> Result<Module<'static>> {
    let context = leak(Context::create());
    let module = context.create_module("program");
    module.set_triple(&machine.get_triple());
    module.set_data_layout(&machine.get_target_data().get_data_layout());
    let (builder, slots) = (context.create_builder(), context.create_builder());
    let (functions, waiting, globals, current, at, caller) = Default::default();
    let mut generator = Generator {
        context,
        module,
        builder,
        slots,
        functions,
        waiting,
        globals,
        current,
        at,
        caller,
    };
    let roots = roots.iter().filter(|root| root.has_body() && root.scope.parameters.is_empty());
    for &root in roots.filter(|root| root.function().is_some()) {
        generator.at = root.name.at;
        generator.function(Role::Body, Head::Function(root).alone())?;
        if root.mode() == Some(Mode::Export) {
            generator.export(root)?;
        }
    }
    main.map(|main| generator.entry_point(main)).transpose()?;
    // Depth first, so that endless instantiation soon meets its limit.
    while let Some(instance) = generator.waiting.pop() {
        // A type that has grown too large is the fault of the use that asked for the instance.
        generator.define(instance).map_err(|mut error| {
            if error.code == crate::diagnostic::Code::InstantiationLimit && instance.depth > 0 {
                error.at = instance.at;
            }
            error
        })?;
    }
    Ok(generator.module)
}

/// A name for backtraces, such as `std.core.option.Option<i64>.unwrap`.
fn symbol(role: Role, ty: Ty) -> String {
    let name = match ty.head {
        Head::Function(function) => {
            let (shared, own) =
                ty.arguments.split_at(ty.arguments.len() - function.scope.own_parameters().len());
            let owner = match function.container() {
                Some(Owner::Impl(owner)) => owner.self_type().ok().map(|it| it.substitute(shared)),
                _ => shared.first().copied(),
            };
            let owner = owner.map_or(String::new(), |owner| format!("{owner}."));
            let own = if own.is_empty() { String::new() } else { format!("<{}>", join(own, ", ")) };
            format!("{}.{owner}{}{own}", function.scope.module.name, function.name.text)
        }
        Head::Closure(closure) => {
            format!("{}:{}.closure", closure.at.source().name, closure.at.line_and_column().0)
        }
        Head::Implements(_) => ty.first().to_string(),
        _ => ty.to_string(),
    };
    name + ["", ".glue", ".slot", ".c"][role as usize]
}

impl Generator {
    /// Declares an instance, and leaves it to be defined.
    fn function(&mut self, role: Role, ty: Ty) -> Result<FunctionValue<'static>> {
        if let Some(&function) = self.functions.get(&(role, ty)) {
            return Ok(function);
        }
        let depth = match self.current {
            Some(parent) if !ty.arguments.is_empty() => {
                parent.depth + usize::from(ty.size > parent.ty.size)
            }
            _ => 0,
        };
        ensure!(
            depth <= MAX_DEPTH,
            InstantiationLimit,
            self.at,
            "this needs instances for ever larger types"
        );
        let signature = self.signature(role, ty)?;
        let function = if role == Role::ForC {
            self.declare_for_c(&symbol(role, ty), signature)?
        } else {
            let function_type = self.function_type(signature, takes_location(role, ty))?;
            let function = self.add_function(&symbol(role, ty), function_type);
            self.describe(function, role, ty, signature)?;
            function
        };
        function.set_linkage(Linkage::Internal);
        self.functions.insert((role, ty), function);
        self.waiting.push(Instance { role, ty, function, depth, at: self.at });
        Ok(function)
    }

    fn signature(&self, role: Role, ty: Ty) -> Result<Ty> {
        let with_pointer = |inputs: &[Ty], result| {
            types::signature(&[&[value::address_type()], inputs].concat(), result, false)
        };
        Ok(match (role, ty.head) {
            (Role::Drop, _) => with_pointer(&[], types::unit()),
            (Role::Slot, Head::Implements(_)) => {
                let result =
                    instance::concrete(lang::projection("FnOnce", ty.arguments), &[], self.at)?;
                with_pointer(ty.last().arguments, result)
            }
            (Role::Slot, _) => {
                let signature = instance::signature(ty, self.at)?;
                with_pointer(&signature.inputs()[1..], signature.last())
            }
            (Role::Body, Head::Closure(_)) => with_pointer(ty.last().inputs(), ty.last().last()),
            _ => instance::signature(ty, self.at)?,
        })
    }

    fn attribute(&self, name: &str, value: u64) -> Attribute {
        self.context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), value)
    }

    fn add_function(&self, name: &str, ty: FunctionType<'static>) -> FunctionValue<'static> {
        let function = self.module.add_function(name, ty, None);
        let text = |(key, value)| self.context.create_string_attribute(key, value);
        let texts = [("frame-pointer", "all"), ("probe-stack", "inline-asm")].map(text);
        for attribute in
            texts.into_iter().chain([self.attribute("nounwind", 0), self.attribute("uwtable", 2)])
        {
            function.add_attribute(AttributeLoc::Function, attribute);
        }
        function
    }

    /// Tells LLVM what the declaration and the calling convention promise.
    fn describe(
        &self,
        function: FunctionValue<'static>,
        role: Role,
        ty: Ty,
        signature: Ty,
    ) -> Result<()> {
        let mut hints = Vec::from_iter((signature.last() == types::never()).then_some("noreturn"));
        match (role, ty.head) {
            (Role::Body, Head::Function(it)) if it.has_attribute("cold") => {
                hints.extend(["cold", "noinline"])
            }
            (Role::Body, Head::Function(it)) if it.has_attribute("noinline") => {
                hints.push("noinline")
            }
            (Role::Body, Head::Function(it)) if it.has_attribute("inline") => {
                hints.push("inlinehint")
            }
            (Role::Body, Head::Closure(_)) => hints.push("inlinehint"),
            _ => {}
        }
        hints.iter().for_each(|hint| {
            function.add_attribute(AttributeLoc::Function, self.attribute(hint, 0))
        });
        for (index, ty) in self.passed(signature)?.into_iter().enumerate() {
            let mut promises =
                Vec::from_iter(ty.is_reference().then(|| self.attribute("nonnull", 0)));
            let layout = self.layout(ty)?;
            if layout.scalar.is_none() {
                promises = vec![
                    self.attribute("noalias", 0),
                    self.attribute("dereferenceable", layout.size),
                ];
            }
            promises
                .into_iter()
                .for_each(|it| function.add_attribute(AttributeLoc::Param(index as u32), it));
        }
        Ok(())
    }

    fn begin(&mut self, function: FunctionValue<'static>) -> Result<()> {
        let [entry, start] = ["", ""].map(|name| self.context.append_basic_block(function, name));
        self.slots.position_at_end(entry);
        self.slots.position_before(&self.slots.build_unconditional_branch(start)?);
        self.builder.position_at_end(start);
        self.caller = None;
        Ok(())
    }

    fn define(&mut self, instance: Instance) -> Result<()> {
        let Instance { role, ty, function, at, .. } = instance;
        (self.current, self.at) = (Some(instance), at);
        self.begin(function)?;
        let signature = self.signature(role, ty)?;
        if role == Role::ForC {
            return self.define_for_c(function, ty, signature);
        }
        let (result, mut arguments) = self.parameters(function, signature)?;
        if takes_location(role, ty) {
            self.caller = function.get_last_param().map(|it| it.into_pointer_value());
        }
        let value = match (role, ty.head) {
            (Role::Body, _) => return self.body(ty, result, arguments),
            (Role::Drop, _) => {
                self.drop_parts(value::Place::new(arguments[0].pointer(), ty))?;
                Value::nothing(types::unit())
            }
            (_, Head::Implements(call)) => {
                let callee = value::Place::new(arguments.remove(0).pointer(), ty.first());
                self.call_value(callee, call.is("FnOnce"), arguments, result)?
            }
            _ => {
                arguments[0].ty = instance::signature(ty, at)?.first();
                self.call_indirectly(ty, arguments, result)?
            }
        };
        self.give_back(value, result)
    }

    fn entry_point(&mut self, main: Id<Definition>) -> Result<()> {
        self.at = main.name.at;
        ensure!(
            self.module.get_function("main").is_none(),
            DuplicateDefinition,
            self.at,
            "C already has a `main`"
        );
        let status = Head::Int(Int { signed: true, bits: 32 }).alone();
        let signature = types::signature(&[status, value::address_type()], status, false);
        let function = self.add_function("main", self.function_type(signature, false)?);
        self.begin(function)?;
        self.call_lang("start", self.parameters(function, signature)?.1)?;
        let result = self.call(Head::Function(main).alone(), Vec::new(), None)?;
        let status = match result.ty == types::unit() {
            true => self.call_lang("finish", Vec::new())?,
            false => self.call_lang("finish_with", vec![result])?,
        };
        self.give_back(status, None)
    }

    fn new_block(&self) -> BasicBlock<'static> {
        let function = self.builder.get_insert_block().and_then(BasicBlock::get_parent);
        self.context.append_basic_block(function.expect("inside a function"), "")
    }

    /// Generates `arm` for both outcomes of a test, and goes on after them.
    fn choose(
        &mut self,
        test: IntValue<'static>,
        mut arm: impl FnMut(&mut Self, bool) -> Result<()>,
    ) -> Result<()> {
        let [then, otherwise, done] = [(); 3].map(|()| self.new_block());
        self.builder.build_conditional_branch(test, then, otherwise)?;
        for (block, outcome) in [(then, true), (otherwise, false)] {
            self.builder.position_at_end(block);
            arm(self, outcome)?;
            self.builder.build_unconditional_branch(done)?;
        }
        self.builder.position_at_end(done);
        Ok(())
    }

    /// Generates a loop over the indices below `count`.
    fn repeat(
        &mut self,
        count: IntValue<'static>,
        step: impl FnOnce(&mut Self, IntValue<'static>) -> Result<()>,
    ) -> Result<()> {
        let counter = self.spill(Value::scalar(self.word(0), types::i64()))?;
        let [head, body, done] = [(); 3].map(|()| self.new_block());
        self.builder.build_unconditional_branch(head)?;
        self.builder.position_at_end(head);
        let index = self.load(counter)?.int();
        let more = self.builder.build_int_compare(inkwell::IntPredicate::SLT, index, count, "")?;
        self.builder.build_conditional_branch(more, body, done)?;
        self.builder.position_at_end(body);
        step(self, index)?;
        self.builder.build_store(
            counter.address,
            self.builder.build_int_nsw_add(index, self.word(1), "")?,
        )?;
        self.builder.build_unconditional_branch(head)?;
        self.builder.position_at_end(done);
        Ok(())
    }
}

fn takes_location(role: Role, ty: Ty) -> bool {
    matches!((role, ty.head), (Role::Body, Head::Function(function)) if function.takes_location())
}
