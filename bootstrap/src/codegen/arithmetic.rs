//! Operators and casts on numbers, with their checks.

use inkwell::intrinsics::Intrinsic;
use inkwell::values::{BasicMetadataValueEnum, FloatValue};
use inkwell::{FloatPredicate, IntPredicate};

use super::Generator;
use super::value::{Integer, Machine, Value, unsigned_bits};
use crate::diagnostic::Result;
use crate::syntax::ast::Operator;
use crate::types::{self, Head, Int, Ty};

/// In the order of the numbers that `panic_check` takes.
#[derive(Clone, Copy)]
enum Check {
    Overflow,
    DivisionByZero,
    ShiftCount,
    Cast,
}

/// The values of an integer, `bool` or `char`.
fn range(ty: Ty) -> Int {
    ty.as_int().unwrap_or(Int { signed: false, bits: if ty.head == Head::Char { 21 } else { 1 } })
}

fn number_like(model: Integer, value: i128) -> Integer {
    model.get_type().const_int(unsigned_bits(value, model.get_type().get_bit_width()), false)
}

impl Generator {
    fn check(&mut self, fails: Integer, check: Check) -> Result<()> {
        let code =
            Value::scalar(self.context.i8_type().const_int(check as u64, false), types::u8());
        self.panic_if(fails, "panic_check", vec![code])
    }

    /// Calls an intrinsic of LLVM that is overloaded on the type of its first argument.
    pub(super) fn llvm(&self, name: &str, arguments: &[Machine]) -> Result<Machine> {
        let intrinsic = Intrinsic::find(&format!("llvm.{name}"));
        let function =
            intrinsic.and_then(|it| it.get_declaration(&self.module, &[arguments[0].get_type()]));
        let arguments: Vec<_> =
            arguments.iter().map(|&it| BasicMetadataValueEnum::from(it)).collect();
        let call =
            self.builder.build_call(function.expect("an intrinsic of LLVM"), &arguments, "")?;
        Ok(call.try_as_basic_value().unwrap_basic())
    }

    /// The wrapped result of `add`, `sub` or `mul`, and whether it overflowed.
    pub(super) fn overflowing(
        &self,
        name: &str,
        left: Value,
        right: Value,
    ) -> Result<(Integer, Integer)> {
        let sign = if range(left.ty).signed { 's' } else { 'u' };
        let pair = self.llvm(&format!("{sign}{name}.with.overflow"), &[left.get(), right.get()])?;
        let part = |index| self.builder.build_extract_value(pair.into_struct_value(), index, "");
        Ok((part(0)?.into_int_value(), part(1)?.into_int_value()))
    }

    fn compare_with(
        &self,
        predicate: IntPredicate,
        value: Integer,
        limit: i128,
    ) -> Result<Integer> {
        Ok(self.builder.build_int_compare(predicate, value, number_like(value, limit), "")?)
    }

    pub(super) fn negate(&mut self, value: Value) -> Result<Value> {
        let negated = match value.get() {
            Machine::FloatValue(number) => self.builder.build_float_neg(number, "")?.into(),
            _ => self.binary(
                Operator::Sub,
                Value::scalar(number_like(value.int(), 0), value.ty),
                value,
            )?,
        };
        Ok(Value::scalar(negated, value.ty))
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: Value,
        right: Value,
    ) -> Result<Machine> {
        use IntPredicate::*;
        if let (Machine::FloatValue(left), Machine::FloatValue(right)) = (left.get(), right.get()) {
            return self.float_binary(operator, left, right);
        }
        let (int, a, b) = (range(left.ty), left.int(), right.int());
        let compare = |signed, unsigned| {
            self.builder.build_int_compare(if int.signed { signed } else { unsigned }, a, b, "")
        };
        let result = match operator {
            Operator::Add | Operator::Sub | Operator::Mul => {
                let (result, overflow) =
                    self.overflowing(&format!("{operator:?}").to_lowercase(), left, right)?;
                self.check(overflow, Check::Overflow)?;
                result
            }
            Operator::Div | Operator::Rem => self.divide(operator == Operator::Div, int, a, b)?,
            Operator::Shl | Operator::Shr => {
                self.check(self.compare_with(UGE, b, int.bits.into())?, Check::ShiftCount)?;
                let count = self.builder.build_int_cast_sign_flag(b, a.get_type(), false, "")?;
                match operator {
                    Operator::Shl => self.builder.build_left_shift(a, count, "")?,
                    _ => self.builder.build_right_shift(a, count, int.signed, "")?,
                }
            }
            Operator::WrapAdd => self.builder.build_int_add(a, b, "")?,
            Operator::WrapSub => self.builder.build_int_sub(a, b, "")?,
            Operator::WrapMul => self.builder.build_int_mul(a, b, "")?,
            Operator::BitAnd | Operator::And => self.builder.build_and(a, b, "")?,
            Operator::BitOr | Operator::Or => self.builder.build_or(a, b, "")?,
            Operator::BitXor => self.builder.build_xor(a, b, "")?,
            Operator::Eq => compare(EQ, EQ)?,
            Operator::Ne => compare(NE, NE)?,
            Operator::Lt => compare(SLT, ULT)?,
            Operator::Le => compare(SLE, ULE)?,
            Operator::Gt => compare(SGT, UGT)?,
            Operator::Ge => compare(SGE, UGE)?,
        };
        Ok(result.into())
    }

    fn divide(&mut self, quotient: bool, int: Int, a: Integer, b: Integer) -> Result<Integer> {
        self.check(self.compare_with(IntPredicate::EQ, b, 0)?, Check::DivisionByZero)?;
        if int.signed && b.get_sign_extended_constant().is_none_or(|divisor| divisor == -1) {
            let least = self.compare_with(IntPredicate::EQ, a, int.min())?;
            let minus_one = self.compare_with(IntPredicate::EQ, b, -1)?;
            self.check(self.builder.build_and(least, minus_one, "")?, Check::Overflow)?;
        }
        Ok(match (quotient, int.signed) {
            (true, true) => self.builder.build_int_signed_div(a, b, "")?,
            (true, false) => self.builder.build_int_unsigned_div(a, b, "")?,
            (false, true) => self.builder.build_int_signed_rem(a, b, "")?,
            (false, false) => self.builder.build_int_unsigned_rem(a, b, "")?,
        })
    }

    fn float_binary(
        &self,
        operator: Operator,
        a: FloatValue<'static>,
        b: FloatValue<'static>,
    ) -> Result<Machine> {
        let predicate = match operator {
            Operator::Add => return Ok(self.builder.build_float_add(a, b, "")?.into()),
            Operator::Sub => return Ok(self.builder.build_float_sub(a, b, "")?.into()),
            Operator::Mul => return Ok(self.builder.build_float_mul(a, b, "")?.into()),
            Operator::Div => return Ok(self.builder.build_float_div(a, b, "")?.into()),
            Operator::Rem => return Ok(self.builder.build_float_rem(a, b, "")?.into()),
            Operator::Eq => FloatPredicate::OEQ,
            Operator::Lt => FloatPredicate::OLT,
            Operator::Le => FloatPredicate::OLE,
            Operator::Gt => FloatPredicate::OGT,
            Operator::Ge => FloatPredicate::OGE,
            _ => FloatPredicate::UNE,
        };
        Ok(self.builder.build_float_compare(predicate, a, b, "")?.into())
    }

    pub(super) fn cast(&mut self, value: Value, ty: Ty, wrapping: bool) -> Result<Value> {
        if value.ty == ty {
            return Ok(value);
        }
        let (from, to, target) = (range(value.ty), range(ty), self.machine_type(ty)?);
        let result: Machine = match (value.get(), ty.head) {
            (Machine::FloatValue(number), Head::Float(_)) => {
                self.builder.build_float_cast(number, target.into_float_type(), "")?.into()
            }
            (Machine::FloatValue(number), _) => {
                self.check_fits(number, value.ty, to)?;
                match to.signed {
                    true => self
                        .builder
                        .build_float_to_signed_int(number, target.into_int_type(), "")?
                        .into(),
                    false => self
                        .builder
                        .build_float_to_unsigned_int(number, target.into_int_type(), "")?
                        .into(),
                }
            }
            (_, Head::Float(_)) if from.signed => self
                .builder
                .build_signed_int_to_float(value.int(), target.into_float_type(), "")?
                .into(),
            (_, Head::Float(_)) => self
                .builder
                .build_unsigned_int_to_float(value.int(), target.into_float_type(), "")?
                .into(),
            _ => {
                if !wrapping && from.min() < to.min() {
                    self.check(
                        self.compare_with(IntPredicate::SLT, value.int(), to.min())?,
                        Check::Cast,
                    )?;
                }
                if !wrapping && from.max() > to.max() {
                    let above = if from.signed { IntPredicate::SGT } else { IntPredicate::UGT };
                    self.check(self.compare_with(above, value.int(), to.max())?, Check::Cast)?;
                }
                self.builder
                    .build_int_cast_sign_flag(value.int(), target.into_int_type(), from.signed, "")?
                    .into()
            }
        };
        Ok(Value::scalar(result, ty))
    }

    /// Panics unless the float, cut toward zero, is a value of `int`.
    fn check_fits(&mut self, number: FloatValue<'static>, ty: Ty, int: Int) -> Result<()> {
        // Where the float type cannot hold `MIN - 1`, nothing lies between that and `MIN`.
        let below = if ty.head == Head::Float(32) {
            ((int.min() - 1) as f32).into()
        } else {
            (int.min() - 1) as f64
        };
        let too_low =
            if below == int.min() as f64 { FloatPredicate::ULT } else { FloatPredicate::ULE };
        let test = |predicate, limit| {
            self.builder.build_float_compare(
                predicate,
                number,
                number.get_type().const_float(limit),
                "",
            )
        };
        let outside = self.builder.build_or(
            test(too_low, below)?,
            test(FloatPredicate::UGE, (int.max() + 1) as f64)?,
            "",
        )?;
        self.check(outside, Check::Cast)
    }
}
