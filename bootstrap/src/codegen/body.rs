//! Translates one lowered body for one set of generic arguments.

use inkwell::IntPredicate;

use super::Generator;
use super::value::{Integer, Place, Pointer, Value};
use crate::check;
use crate::constant;
use crate::diagnostic::Result;
use crate::lower::code::{
    self, Body, End, Inspection, Operand, Operation, Projection, Release, Rvalue, Statement,
};
use crate::types::{self, Head, Ty, Types, instance};

#[derive(Clone, Copy)]
enum Local {
    Unused,
    Register(Value),
    Memory(Place),
}

struct Frame<'a> {
    out: &'a mut Generator,
    body: &'static Body,
    generics: Types,
    locals: Vec<Local>,
}

impl Generator {
    pub(super) fn body(
        &mut self,
        ty: Ty,
        result: Option<Pointer>,
        arguments: Vec<Value>,
    ) -> Result<()> {
        let body = match ty.head {
            Head::Function(function) => &check::definition(function)?.code,
            Head::Closure(closure) => {
                &closure.get().lowered.get().expect("lowered with its function").code
            }
            _ => unreachable!("only functions and closures have bodies"),
        };
        let locals = vec![Local::Unused; body.locals.len()];
        Frame { out: self, body, generics: ty.arguments, locals }.run(result, arguments)
    }
}

impl Frame<'_> {
    fn run(mut self, result: Option<Pointer>, arguments: Vec<Value>) -> Result<()> {
        if let Some(address) = result {
            self.locals[code::RESULT] =
                Local::Memory(Place::new(address, self.local_type(code::RESULT)?));
        }
        for (local, argument) in (1..).zip(arguments) {
            let value = Value { ty: self.local_type(local)?, ..argument };
            self.locals[local] = match self.in_register(local)? {
                true => Local::Register(value),
                false => Local::Memory(self.out.spill(value)?),
            };
        }
        // A block that only one jump leads to continues the block of that jump.
        let (order, blocks) = (self.body.order(), &self.body.blocks);
        let mut entries = vec![0; blocks.len()];
        for &block in &order {
            let weight = if let End::Jump(_) = blocks[block].end { 1 } else { 2 };
            blocks[block].end.successors().into_iter().for_each(|next| entries[next] += weight);
        }
        let mut labels = vec![None; blocks.len()];
        order
            .iter()
            .filter(|&&it| entries[it] > 1)
            .for_each(|&it| labels[it] = Some(self.out.new_block()));
        let label = |block: usize| labels[block].expect("a block with several ways in");
        for mut block in order.into_iter().filter(|&block| entries[block] != 1) {
            labels[block].inspect(|&label| self.out.builder.position_at_end(label));
            loop {
                for (statement, at) in &blocks[block].statements {
                    self.out.at = *at;
                    self.statement(statement)?;
                }
                match blocks[block].end {
                    End::Jump(next) if entries[next] == 1 => block = next,
                    _ => break,
                }
            }
            match blocks[block].end {
                End::Jump(next) => _ = self.out.builder.build_unconditional_branch(label(next))?,
                End::Branch(test, then, otherwise) => {
                    let test = self.local(test)?.int();
                    self.out.builder.build_conditional_branch(
                        test,
                        label(then),
                        label(otherwise),
                    )?;
                }
                End::Unreachable => _ = self.out.builder.build_unreachable()?,
                End::Return => {
                    let value = self.local(code::RESULT)?;
                    self.out.give_back(value, result)?;
                }
            }
        }
        Ok(())
    }

    fn concrete(&self, ty: Ty) -> Result<Ty> {
        instance::concrete(ty, self.generics, self.out.at)
    }

    fn local_type(&self, local: usize) -> Result<Ty> {
        instance::concrete(self.body.locals[local].ty, self.generics, self.body.locals[local].at)
    }

    fn in_register(&self, local: usize) -> Result<bool> {
        Ok(self.body.locals[local].is_simple
            && self.out.layout(self.local_type(local)?)?.scalar.is_some())
    }

    fn local(&mut self, local: usize) -> Result<Value> {
        self.read(&self.body.place(local))
    }

    fn read(&mut self, place: &code::Place) -> Result<Value> {
        if let (Local::Register(value), []) = (self.locals[place.local], &place.projections[..]) {
            return Ok(value);
        }
        let place = self.place(place)?;
        self.out.load(place)
    }

    fn place(&mut self, path: &code::Place) -> Result<Place> {
        let (mut place, skipped) = match self.locals[path.local] {
            Local::Register(pointer) => (self.out.deref(pointer)?, 1),
            Local::Memory(place) => (place, 0),
            Local::Unused => {
                let place = self.out.slot(self.local_type(path.local)?, None)?;
                self.locals[path.local] = Local::Memory(place);
                (place, 0)
            }
        };
        for &(projection, ty) in &path.projections[skipped..] {
            let out = &*self.out;
            let shortened =
                |count: u64| out.builder.build_int_sub(out.length(place), out.word(count), "");
            place = match projection {
                Projection::Deref => out.deref(out.load(place)?)?,
                Projection::Field(variant, index) => out.field(place, variant, index)?,
                Projection::Element(index @ 0..) => out.element(place, out.word(index as u64))?,
                Projection::Element(index) => {
                    out.element(place, shortened(index.unsigned_abs())?)?
                }
                Projection::Middle(start, end) => {
                    let address = out.element(place, out.word(start as u64))?.address;
                    let length = shortened((start + end) as u64)?;
                    Place {
                        ty: self.concrete(ty)?,
                        address,
                        extra: place.extra.and(Some(length.into())),
                    }
                }
            };
        }
        Ok(place)
    }

    fn operand(&mut self, operand: &Operand, target: Option<Pointer>) -> Result<Value> {
        let (value, ty) = match operand {
            Operand::Copy(place) | Operand::Move(place) => return self.read(place),
            Operand::Constant(expr) => (constant::evaluate(expr, self.generics)?, expr.ty()),
            Operand::Int(value, ty) => (constant::Value::Int(*value), *ty),
        };
        self.out.constant(value, self.concrete(ty)?, target)
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        let (target, value) = match statement {
            Statement::Assign(target, value) => (target, value),
            Statement::Release(steps) => return self.release(steps),
            Statement::Drop(..) => unreachable!("the move analysis replaces it"),
        };
        let ty = self.concrete(target.ty())?;
        let in_register = target.projections.is_empty() && self.in_register(target.local)?;
        let place = if in_register { None } else { Some(self.place(target)?) };
        let address = place.map(|place| place.address);
        let value = match value {
            Rvalue::Compute(operation, operands) => {
                self.compute(*operation, operands, ty, address)?
            }
            Rvalue::Inspect(inspection, place) => self.inspect(*inspection, place, ty, address)?,
        };
        match place {
            Some(place) => self.out.store(place, value)?,
            None => self.locals[target.local] = Local::Register(Value { ty, ..value }),
        }
        Ok(())
    }

    fn compute(
        &mut self,
        operation: Operation,
        operands: &[Operand],
        ty: Ty,
        target: Option<Pointer>,
    ) -> Result<Value> {
        if let Operation::Use = operation {
            return self.operand(&operands[0], target);
        }
        let values = operands.iter().map(|operand| self.operand(operand, None));
        let mut values: Vec<_> = values.collect::<Result<_>>()?;
        match operation {
            Operation::Use => unreachable!("handled above"),
            Operation::Convert => self.out.convert(values[0], ty, target),
            Operation::Negate => self.out.negate(values[0]),
            Operation::Not => {
                Ok(Value::scalar(self.out.builder.build_not(values[0].int(), "")?, ty))
            }
            Operation::Binary(operator) => {
                Ok(Value::scalar(self.out.binary(operator, values[0], values[1])?, ty))
            }
            Operation::Cast { wrapping } => self.out.cast(values[0], ty, wrapping),
            Operation::Construct(variant) => self.out.construct(ty, variant, &values, target),
            Operation::StaticAddress(definition) => {
                Ok(Value::scalar(self.out.static_address(definition)?, ty))
            }
            Operation::Call(callee) => self.out.call(self.concrete(callee)?, values, target),
            Operation::CallValue => {
                let callee = self.out.spill(values.remove(0))?;
                self.out.call_value(callee, true, values, target)
            }
            Operation::Repeat => {
                let array = self.out.slot(ty, target)?;
                self.out.repeat(self.out.length(array), |out, index| {
                    out.store(out.element(array, index)?, values[0])
                })?;
                self.out.load(array)
            }
        }
    }

    fn inspect(
        &mut self,
        inspection: Inspection,
        place: &code::Place,
        ty: Ty,
        target: Option<Pointer>,
    ) -> Result<Value> {
        let place = self.place(place)?;
        let number = match inspection {
            Inspection::Borrow(_) => return self.out.refer(place, ty, target),
            Inspection::BorrowElement(_, index) => {
                let index = self.checked_index(index, self.out.length(place))?;
                return self.out.refer(self.out.element(place, index)?, ty, target);
            }
            Inspection::IsVariant(variant) => self.out.is_variant(place, variant)?,
            Inspection::Discriminant => self.out.discriminant(place)?,
            Inspection::Length => self.out.length(place),
        };
        Ok(Value::scalar(number, ty))
    }

    fn checked_index(&mut self, local: usize, length: Integer) -> Result<Integer> {
        let index = self.local(local)?;
        let index = self.out.cast(index, types::i64(), true)?;
        let outside =
            self.out.builder.build_int_compare(IntPredicate::UGE, index.int(), length, "")?;
        self.out.panic_if(outside, "panic_index", vec![index, Value::scalar(length, index.ty)])?;
        Ok(index.int())
    }

    fn release(&mut self, steps: &[Release]) -> Result<()> {
        for step in steps {
            let (test, then, otherwise) = match step {
                _ if !self.releases_anything(step)? => continue,
                Release::Whole(place) | Release::FreeBox(place) => {
                    let place = self.place(place)?;
                    match step {
                        Release::Whole(_) => self.out.drop_place(place)?,
                        _ => self.out.free_box(place)?,
                    }
                    continue;
                }
                Release::IfFlag(flag, then) => (self.local(*flag)?.int(), then, &[][..]),
                Release::IfVariant { place, variant, then, otherwise } => {
                    let place = self.place(place)?;
                    (self.out.is_variant(place, *variant)?, then, &otherwise[..])
                }
            };
            let Frame { out, body, generics, locals } = self;
            out.choose(test, |out, outcome| {
                let mut frame = Frame { out, body, generics, locals: std::mem::take(locals) };
                let result = frame.release(if outcome { then } else { otherwise });
                *locals = frame.locals;
                result
            })?;
        }
        Ok(())
    }

    fn releases_anything(&self, step: &Release) -> Result<bool> {
        let inner = match step {
            Release::Whole(place) => {
                return instance::needs_drop(self.concrete(place.ty())?, self.out.at);
            }
            Release::FreeBox(_) => return Ok(true),
            Release::IfFlag(_, then) => then.iter().chain(&[]),
            Release::IfVariant { then, otherwise, .. } => then.iter().chain(otherwise.as_slice()),
        };
        inner.into_iter().try_fold(false, |any, step| Ok(any || self.releases_anything(step)?))
    }
}
