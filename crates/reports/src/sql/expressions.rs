//! Works out the value of each kind of expression, and notes what it mentions.

use sqlite3_parser::ast::{Expr, FunctionTail, Literal, Operator, Over, Select, UnaryOperator};

use super::analysis::Comparison;
use super::arithmetic::Product;
use super::functions::Function;
use super::scope::Scope;
use super::tokens::unquoted;
use super::value::Value;
use super::walk::{CannotFollow, Result, Walk, column_name, name_of};
use crate::unit::Unit;

/// True or false, which add up to a count.
const TRUTH: Value = Value::Of(Unit::Count);

impl Walk {
    pub(super) fn value(&mut self, expression: &Expr, scope: &Scope) -> Result<Value> {
        self.nested(|walk| walk.evaluate(expression, scope))
    }

    /// For an expression whose value does not reach the result, nor does what is typed in it.
    pub(super) fn condition(&mut self, expression: &Expr, scope: &Scope) -> Result<Value> {
        let typed_before = self.analysis.typed.len();
        let value = self.value(expression, scope)?;
        self.analysis.typed.truncate(typed_before);
        Ok(value)
    }

    fn evaluate(&mut self, expression: &Expr, scope: &Scope) -> Result<Value> {
        match expression {
            Expr::Literal(literal) => Ok(self.literal(literal)),
            Expr::Variable(_) | Expr::Raise(..) => Ok(Value::Typed),
            Expr::Id(name) => self.column(None, name.0, scope),
            Expr::Name(name) => self.column(None, name.0, scope),
            Expr::Qualified(table, name) | Expr::DoublyQualified(_, table, name) => {
                self.column(Some(table.0), name.0, scope)
            }
            Expr::Cast { expr, .. } | Expr::Collate(expr, _) => self.value(expr, scope),
            Expr::Unary(UnaryOperator::Not, operand) => self.test([*operand], scope),
            Expr::Unary(_, operand) => self.value(operand, scope),
            Expr::Parenthesized(items) => self.any_of(items.iter(), scope),
            Expr::Binary(_, Operator::Multiply | Operator::Divide, _) => {
                let mut product = Product::default();
                self.add_factors(expression, false, scope, &mut product)?;
                Ok(product.value(self.home))
            }
            Expr::Binary(left, operator, right) => self.binary(left, *operator, right, scope),
            Expr::Case {
                base,
                when_then_pairs,
                else_expr,
            } => {
                let conditions = when_then_pairs.iter().map(|(when, _)| when);
                self.test(base.iter().copied().chain(conditions), scope)?;
                let results = when_then_pairs.iter().map(|(_, then)| then);
                let value = self.any_of(results.chain(*else_expr), scope)?;
                // A 0 suits any value, so `THEN 1 ELSE 0` comes out as the constant 1.
                let is_one_or_zero = value == Value::Constant(1.0);
                Ok(if is_one_or_zero { TRUTH } else { value })
            }
            Expr::FunctionCall {
                name,
                args,
                filter_over,
                ..
            } => {
                self.test(filter_over.iter().flat_map(filter_and_partition), scope)?;
                self.call(name.0, args.unwrap_or_default(), scope)
            }
            Expr::FunctionCallStar { name, filter_over } => {
                self.test(filter_over.iter().flat_map(filter_and_partition), scope)?;
                self.call(name.0, &[], scope)
            }
            Expr::Subquery(select) => {
                let columns = self.select(select, scope, None)?;
                Ok(columns.first().ok_or(CannotFollow)?.value)
            }
            Expr::Exists(select) => self.test_of_query(select, scope),
            Expr::InSelect { lhs, rhs, .. } => {
                self.condition(lhs, scope)?;
                self.test_of_query(rhs, scope)
            }
            Expr::InList { lhs, not, rhs } => {
                let items = rhs.unwrap_or_default();
                if !not {
                    items.iter().for_each(|item| self.note_equal(lhs, item));
                }
                self.test(items.iter().chain([*lhs]), scope)
            }
            Expr::Between {
                lhs, start, end, ..
            } => self.test([*lhs, *start, *end], scope),
            Expr::Like { lhs, rhs, .. } => self.test([*lhs, *rhs], scope),
            Expr::InTable { lhs, .. } | Expr::IsNull(lhs) | Expr::NotNull(lhs) => {
                self.test([*lhs], scope)
            }
        }
    }

    fn literal(&mut self, literal: &Literal) -> Value {
        match literal {
            Literal::Null => Value::Nothing,
            Literal::Numeric(digits) => {
                let digits = digits.replace('_', "");
                let value = match digits.parse() {
                    Ok(0.0) => Value::Nothing,
                    Ok(number) => Value::Constant(number),
                    Err(_) => Value::Calculated,
                };
                self.analysis.typed.push(digits);
                value
            }
            Literal::String(token) => {
                let text = unquoted(token);
                self.analysis.typed.push(text.clone());
                self.analysis.texts.push(text);
                Value::Typed
            }
            Literal::Blob(_) | Literal::Keyword(_) => Value::Calculated,
            Literal::CurrentDate | Literal::CurrentTime | Literal::CurrentTimestamp => {
                Value::Of(Unit::None)
            }
        }
    }

    fn column(&mut self, table: Option<&str>, name: &str, scope: &Scope) -> Result<Value> {
        self.spend(scope.size())?;
        let name = name_of(name);
        let value = scope.find(table.map(name_of).as_deref(), &name);
        self.analysis.columns.insert(name);
        // What is not found is `true`, `false`, or an alias that a condition uses.
        Ok(value.unwrap_or(Value::Of(Unit::None)))
    }

    fn binary(
        &mut self,
        left: &Expr,
        operator: Operator,
        right: &Expr,
        scope: &Scope,
    ) -> Result<Value> {
        match operator {
            Operator::Add | Operator::Subtract | Operator::Concat => {
                Ok(self.value(left, scope)?.with(self.value(right, scope)?))
            }
            Operator::Modulus | Operator::ArrowRight | Operator::ArrowRightShift => {
                self.condition(right, scope)?;
                Ok(self.value(left, scope)?.transformed())
            }
            Operator::Equals => {
                self.note_equal(left, right);
                self.test([left, right], scope)
            }
            _ => self.test([left, right], scope),
        }
    }

    /// Takes `a * b / (c * d)` apart into its four factors.
    fn add_factors(
        &mut self,
        expression: &Expr,
        is_divisor: bool,
        scope: &Scope,
        product: &mut Product,
    ) -> Result<()> {
        self.nested(|walk| {
            match expression {
                Expr::Binary(left, operator @ (Operator::Multiply | Operator::Divide), right) => {
                    let right_is_divisor = is_divisor != (*operator == Operator::Divide);
                    walk.add_factors(left, is_divisor, scope, product)?;
                    walk.add_factors(right, right_is_divisor, scope, product)?;
                }
                Expr::Parenthesized(items) if items.len() == 1 => {
                    walk.add_factors(&items[0], is_divisor, scope, product)?;
                }
                // `SUM(amount) / 12` may well come to 12.
                _ if is_divisor => product.divide(walk.condition(expression, scope)?),
                _ => product.multiply(walk.value(expression, scope)?),
            }
            Ok(())
        })
    }

    fn call(&mut self, name: &str, arguments: &[Expr], scope: &Scope) -> Result<Value> {
        let name = name_of(name);
        let function = Function::named(&name);
        let texts_before = self.analysis.texts.len();
        let mut passed_on = Vec::new();
        for (index, argument) in arguments.iter().enumerate() {
            if function.passes_on(index, arguments.len()) {
                passed_on.push(self.value(argument, scope)?);
            } else {
                self.condition(argument, scope)?;
            }
        }
        if function == Function::Date {
            self.analysis.texts.truncate(texts_before);
        }
        if name == "sum" {
            let summed = arguments.first().and_then(column_name);
            self.analysis.summed.extend(summed);
        }
        self.analysis.functions.insert(name);
        Ok(function.result(passed_on))
    }

    fn any_of<'e>(
        &mut self,
        expressions: impl IntoIterator<Item = &'e Expr<'e>>,
        scope: &Scope,
    ) -> Result<Value> {
        let mut any = Value::Nothing;
        for expression in expressions {
            any = any.or(self.value(expression, scope)?);
        }
        Ok(any)
    }

    /// Something that is true or false of its operands.
    fn test<'e>(
        &mut self,
        operands: impl IntoIterator<Item = &'e Expr<'e>>,
        scope: &Scope,
    ) -> Result<Value> {
        for operand in operands {
            self.condition(operand, scope)?;
        }
        Ok(TRUTH)
    }

    fn test_of_query(&mut self, select: &Select, scope: &Scope) -> Result<Value> {
        let typed_before = self.analysis.typed.len();
        self.select(select, scope, None)?;
        self.analysis.typed.truncate(typed_before);
        Ok(TRUTH)
    }

    fn note_equal(&mut self, column: &Expr, other: &Expr) {
        if let Expr::Collate(compared, _) = other {
            self.note_equal(column, compared);
        } else if let Expr::Literal(Literal::String(token)) = other
            && let Some(column) = column_name(column)
        {
            let text = unquoted(token);
            self.analysis.comparisons.push(Comparison { column, text });
        }
    }
}

/// What follows a function in `FILTER (WHERE …)` and `OVER (PARTITION BY …)`.
fn filter_and_partition<'e>(tail: &'e FunctionTail<'e>) -> impl Iterator<Item = &'e Expr<'e>> {
    let partition = match tail.over_clause {
        Some(Over::Window(window)) => window.partition_by.unwrap_or_default(),
        _ => &[],
    };
    tail.filter_clause.into_iter().chain(partition)
}
