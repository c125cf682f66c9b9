//! Whether some patterns match every value, and if not, a value that they miss.

use crate::check::tree::{Pattern, PatternKind};
use crate::diagnostic::Result;
use crate::source::Position;
use crate::support::join;
use crate::syntax::ast::Shape;
use crate::types::solver::Solver;
use crate::types::{Head, Ty};

/// Patterns for the values still to look at, the next one last. `None` matches anything.
type Row = Vec<Option<Pattern>>;

/// How many rows may be visited for one `match`.
const BUDGET: usize = 2_000_000;

/// A set of values that no pattern in a column splits.
#[derive(Clone, Copy)]
enum Case {
    /// A variant and its number of fields.
    Variant(usize, usize),
    Deref,
    /// The integers from this one up to the next case.
    Number(i128),
    /// The slices of this length; the longest case stands for all longer ones.
    Length(usize),
    /// A string or float that no pattern lists.
    Other,
}

pub fn missing(
    patterns: &[Pattern],
    ty: Ty,
    solver: &mut Solver,
    at: Position,
) -> Result<Option<String>> {
    if is_empty(ty, solver, at)? {
        return Ok(None);
    }
    let rows = patterns.iter().map(|&pattern| vec![Some(pattern)]).collect();
    let mut budget = BUDGET;
    let values = search(rows, 1, solver, &mut budget)?;
    ensure!(budget > 0, PatternLimit, at, "this `match` has too many combinations to check");
    Ok(values.map(|values| values.concat()))
}

/// Whether the values that a pattern of one variant fails on own nothing linear.
pub fn leaves_nothing_linear(pattern: Pattern, solver: &mut Solver) -> Result<bool> {
    let (ty, at) = (pattern.ty(), pattern.at);
    let data = ty.as_data().filter(|_| !ty.is_declared_linear());
    let (PatternKind::Variant(matched, parts), Some(data)) = (&pattern.kind, data) else {
        return Ok(missing(&[pattern], ty, solver, at)?.is_none());
    };
    let mut whole = true;
    for &part in parts {
        whole &= missing(&[part], part.ty(), solver, at)?.is_none();
    }
    for variant in (0..data.variant_count()).filter(|variant| variant != matched || !whole) {
        let fields = Head::Tuple.of(&solver.fields(ty, variant, at)?);
        if solver.is_linear(fields)? {
            return Ok(false);
        }
    }
    Ok(true)
}

pub fn is_empty_array(ty: Ty) -> bool {
    ty.head == Head::Array && ty.last().as_constant() == Some(0)
}

/// Whether a type plainly has no values.
fn is_empty(ty: Ty, solver: &mut Solver, at: Position) -> Result<bool> {
    let count = match ty.head {
        Head::Data(data) if data.is_union => data.variant_count(),
        Head::Tuple => 1,
        head => return Ok(head == Head::Never),
    };
    for variant in 0..count {
        if !is_empty_variant(ty, variant, solver, at)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn is_empty_variant(ty: Ty, variant: usize, solver: &mut Solver, at: Position) -> Result<bool> {
    for field in solver.fields(ty, variant, at)? {
        if is_empty(field.resolve(), solver, at)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Adds the row once for each alternative of its next pattern, without the bindings there.
fn flatten(mut row: Row, rows: &mut Vec<Row>) {
    let Some(Some(next)) = row.last().copied() else { return rows.push(row) };
    let choices = match &next.kind {
        PatternKind::Any => vec![None],
        PatternKind::Bind { inner, .. } => vec![*inner],
        PatternKind::Or(alternatives) => alternatives.iter().copied().map(Some).collect(),
        _ => return rows.push(row),
    };
    row.pop();
    choices.into_iter().for_each(|choice| flatten([&row[..], &[choice]].concat(), rows));
}

fn search(
    given: Vec<Row>,
    width: usize,
    solver: &mut Solver,
    budget: &mut usize,
) -> Result<Option<Vec<String>>> {
    *budget = budget.saturating_sub(given.len());
    let mut rows = Vec::new();
    given.into_iter().for_each(|row| flatten(row, &mut rows));
    let is_open =
        |part: &Option<Pattern>| part.is_none_or(|it| matches!(it.kind, PatternKind::Any));
    if *budget == 0 || rows.iter().any(|row| row.iter().all(is_open)) {
        return Ok(None);
    }
    if rows.is_empty() {
        return Ok(Some(vec!["_".into(); width]));
    }
    let column: Vec<_> = rows.iter().filter_map(|row| row[width - 1]).collect();
    let mut cases = cases(&column, solver)?;
    // A case that no pattern names is missed whenever any other is.
    if let Some(&case) =
        cases.iter().find(|&&case| column.iter().all(|it| inside(it, case).is_none()))
    {
        cases = vec![case];
    }
    for case in cases {
        let count = match case {
            Case::Variant(_, count) | Case::Length(count) => count,
            Case::Deref => 1,
            Case::Number(_) | Case::Other => 0,
        };
        let narrowed = rows.iter().filter_map(|row| {
            let parts = row[width - 1].map_or(Some(vec![None; count]), |it| inside(it, case))?;
            Some([&row[..width - 1], &parts].concat())
        });
        if let Some(mut values) = search(narrowed.collect(), width - 1 + count, solver, budget)? {
            let parts = values.split_off(width - 1);
            values.push(column.first().map_or("_".into(), |it| describe(case, it.ty(), &parts)));
            return Ok(Some(values));
        }
    }
    Ok(None)
}

fn cases(column: &[Pattern], solver: &mut Solver) -> Result<Vec<Case>> {
    let Some(first) = column.first() else { return Ok(vec![Case::Other]) };
    let ty = first.ty();
    Ok(match (&first.kind, ty.head) {
        (PatternKind::Deref(_), _) => vec![Case::Deref],
        (PatternKind::Variant(..), Head::Data(data)) => {
            let mut cases = Vec::new();
            for variant in 0..data.variant_count() {
                if !is_empty_variant(ty, variant, solver, first.at)? {
                    cases.push(Case::Variant(variant, data.variant(variant).fields.len()));
                }
            }
            cases
        }
        (PatternKind::Variant(_, parts), _) => vec![Case::Variant(0, parts.len())],
        (PatternKind::Range(..), head) => {
            let spans = match head {
                Head::Int(int) => vec![int.min()..=int.max()],
                Head::Bool => vec![0..=1],
                Head::Char => vec![0..=0xd7ff, 0xe000..=0x10_ffff],
                _ => vec![i64::MIN.into()..=u64::MAX.into()],
            };
            let mut starts: Vec<i128> = spans.iter().map(|span| *span.start()).collect();
            for pattern in column {
                if let PatternKind::Range(low, high) = pattern.kind {
                    starts.extend(low.into_iter().chain(high.map(|high| high + 1)));
                }
            }
            starts.retain(|start| spans.iter().any(|span| span.contains(start)));
            starts.sort_unstable();
            starts.dedup();
            starts.into_iter().map(Case::Number).collect()
        }
        (PatternKind::Slice { .. }, head) => {
            let (mut front, mut back, mut fixed) = (0, 0, 0);
            for pattern in column {
                match &pattern.kind {
                    PatternKind::Slice { before, rest: None, .. } => {
                        fixed = fixed.max(before.len() + 1)
                    }
                    PatternKind::Slice { before, after, .. } => {
                        (front, back) = (front.max(before.len()), back.max(after.len()))
                    }
                    _ => {}
                }
            }
            let longest = fixed.max(front + back);
            match ty.last().as_constant().filter(|_| head == Head::Array) {
                Some(length) => vec![Case::Length(longest.min(length as usize))],
                None => (0..=longest).map(Case::Length).collect(),
            }
        }
        _ => vec![Case::Other],
    })
}

/// The patterns for the parts of a case, if the pattern matches that case.
fn inside(pattern: Pattern, case: Case) -> Option<Row> {
    let all = |parts: &[Pattern]| parts.iter().copied().map(Some).collect::<Row>();
    match (&pattern.kind, case) {
        (PatternKind::Deref(inner), Case::Deref) => Some(all(&[inner])),
        (PatternKind::Variant(own, parts), Case::Variant(variant, _)) if *own == variant => {
            Some(all(parts))
        }
        (PatternKind::Range(low, high), Case::Number(value)) => {
            (low.unwrap_or(value)..=high.unwrap_or(value)).contains(&value).then(Vec::new)
        }
        (PatternKind::Slice { before, rest, after }, Case::Length(length)) => {
            let skipped = length.checked_sub(before.len() + after.len())?;
            (skipped == 0 || rest.is_some())
                .then(|| [all(before), vec![None; skipped], all(after)].concat())
        }
        _ => None,
    }
}

fn describe(case: Case, ty: Ty, parts: &[String]) -> String {
    let parts = join(parts, ", ");
    match (case, ty.head) {
        (Case::Variant(index, _), Head::Data(data)) => {
            let (name, shape) = (data.variant(index).name.text, data.variant(index).shape);
            match shape {
                Shape::Unit => name.into(),
                Shape::Positional => format!("{name}({parts})"),
                Shape::Named => format!("{name} {{ {parts} }}"),
            }
        }
        (Case::Variant(..), _) => format!("({parts})"),
        (Case::Deref, _) => parts,
        (Case::Length(_), _) => format!("[{parts}]"),
        (Case::Number(value), Head::Bool) => (value != 0).to_string(),
        (Case::Number(value), Head::Char) => format!("'\\u{{{value:x}}}'"),
        (Case::Number(value), _) => value.to_string(),
        (Case::Other, _) => "_".into(),
    }
}
