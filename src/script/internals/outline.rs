//! What a piece of script mentions: calls, constants and fields. The checks read this, not the AST.

use rhai::{ASTNode, Expr, FnCallExpr, ImmutableString, Position, Stmt};

use super::chain::{flatten, outer_name};

/// Rhai's functions that change the value that they are given.
const CHANGERS: &str = "append chop clear crop dedup drain fill_with insert make_lower make_upper mixin pad pop push \
    remove replace retain reverse set shift sort sort_by sort_desc splice trim truncate";

pub(super) fn is_changer(name: &str) -> bool {
    CHANGERS.split(' ').any(|changer| changer == name)
}

/// What stands before the dot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    /// There is no dot.
    Bare,
    This,
    Other,
}

/// An argument or an assigned value, as far as it is known without running the script.
#[derive(Clone)]
pub enum Operand {
    Text(ImmutableString, Position),
    Whole(i64),
    Decimal(f64, Position),
    Constant(ImmutableString, Position),
    This,
    /// A map written out, with its keys, their places and their values.
    Map(Vec<(ImmutableString, Position, Operand)>),
    Unknown,
}

impl Operand {
    pub fn text(&self) -> Option<(&str, Position)> {
        if let Operand::Text(text, position) = self { Some((text, *position)) } else { None }
    }
}

pub struct CallSite {
    pub name: ImmutableString,
    pub receiver: Receiver,
    pub arguments: Vec<Operand>,
    pub position: Position,
}

pub struct FieldUse {
    pub name: ImmutableString,
    pub receiver: Receiver,
    /// The value of a plain `=`.
    pub assigned: Option<Operand>,
    pub position: Position,
}

/// A call such as `push(this.list, 2)`. Unless it is a plain variable, Rhai gives the function a copy to change.
pub struct CallOnCopy {
    pub name: ImmutableString,
    pub is_on_a_constant: bool,
    /// Of the first argument.
    pub start: Position,
}

#[derive(Default)]
pub struct Outline {
    pub uses_this: bool,
    /// It does sums with `this`, indexes it or loops over it, so `this` is not meant to be an entity.
    pub uses_this_as_a_value: bool,
    pub calls: Vec<CallSite>,
    /// Each field or `call()` that is compared with a literal string, as in `this.state == "walk"`.
    pub comparisons: Vec<(ImmutableString, ImmutableString, Position)>,
    pub divisions: Vec<(Operand, Operand, Position)>,
    /// Variables that are neither parameters nor made by `let`, and whether they are assigned to.
    pub outer_names: Vec<(ImmutableString, Position, bool)>,
    /// The text that is written out, and is neither plain ASCII nor only printed or compared.
    pub texts: Vec<(ImmutableString, Position)>,
    pub locals: Vec<ImmutableString>,
    pub fields: Vec<FieldUse>,
    pub map_keys: Vec<ImmutableString>,
    pub calls_on_copies: Vec<CallOnCopy>,
}

impl Outline {
    pub(super) fn of(statements: &[Stmt]) -> Outline {
        let mut outline = Outline::default();
        statements.iter().for_each(|statement| outline.walk(statement));
        outline
    }

    fn walk(&mut self, statement: &Stmt) {
        statement.walk(&mut Vec::new(), &mut |path| {
            self.visit(path);
            true
        });
    }

    fn visit(&mut self, path: &[ASTNode]) {
        match path.last() {
            Some(ASTNode::Stmt(Stmt::FnCall(call, position)) | ASTNode::Expr(Expr::FnCall(call, position))) => {
                self.add_call(call, Receiver::Bare, *position);
                self.calls_on_copies.extend(call_on_copy(call));
            }
            Some(ASTNode::Expr(node @ Expr::MethodCall(call, position))) => {
                self.add_call(call, receiver(node, path), *position)
            }
            Some(ASTNode::Expr(node @ Expr::Property(property, position))) => {
                let assigned = assignment_to(node, path).filter(|(plain, _)| *plain).map(|(_, value)| operand(value));
                self.fields.push(FieldUse {
                    name: property.2.clone(),
                    receiver: receiver(node, path),
                    assigned,
                    position: *position,
                });
            }
            // `this["name"] = value` makes a field too.
            Some(ASTNode::Expr(node @ Expr::StringConstant(name, position))) => {
                if let Some((true, value)) = assignment_to(node, path) {
                    let (receiver, assigned) = (receiver(node, path), Some(operand(value)));
                    self.fields.push(FieldUse { name: name.clone(), receiver, assigned, position: *position });
                } else if !name.is_ascii() && !path.iter().any(prints_or_compares) {
                    self.texts.push((name.clone(), *position));
                }
            }
            Some(ASTNode::Expr(node @ Expr::Variable(..))) => {
                if let Operand::Constant(name, position) = operand(node) {
                    self.outer_names.push((name, position, assignment_to(node, path).is_some()));
                }
            }
            Some(ASTNode::Stmt(Stmt::Var(declaration, ..))) => self.locals.push(declaration.0.name.clone()),
            Some(ASTNode::Expr(Expr::ThisPtr(_))) => {
                self.uses_this = true;
                self.uses_this_as_a_value |= path.iter().rev().nth(1).is_some_and(needs_a_value);
            }
            // Rhai's walk does not go in there.
            Some(ASTNode::Stmt(Stmt::BreakLoop(Some(value), ..))) => self.walk(&Stmt::Expr(value.clone())),
            Some(ASTNode::Expr(Expr::Map(entries, _))) => {
                self.map_keys.extend(entries.0.iter().map(|(key, _)| key.name.clone()))
            }
            _ => {}
        }
    }

    fn add_call(&mut self, call: &FnCallExpr, receiver: Receiver, position: Position) {
        let arguments: Vec<_> = call.args.iter().map(operand).collect();
        if let ("/", [left, right]) = (call.name.as_str(), &arguments[..]) {
            self.divisions.push((left.clone(), right.clone(), position));
        } else if let ("==" | "!=", [left, right]) = (call.name.as_str(), &call.args[..]) {
            self.add_comparison(left, right);
            self.add_comparison(right, left);
        } else if let ("contains", [Expr::Array(items, _), subject], Some(_)) =
            (&*call.name, &call.args[..], &call.op_token)
        {
            items.iter().for_each(|item| self.add_comparison(subject, item));
        } else if rhai::is_valid_identifier(&call.name) && call.op_token.is_none() {
            self.calls.push(CallSite { name: call.name.clone(), receiver, arguments, position });
        }
    }

    fn add_comparison(&mut self, subject: &Expr, other: &Expr) {
        let name = match subject {
            Expr::Dot(link, ..) if let Expr::Property(field, _) = &link.rhs => field.2.clone(),
            Expr::FnCall(call, _) => format!("{}()", call.name).into(),
            _ => return,
        };
        if let Expr::StringConstant(text, position) = other {
            self.comparisons.push((name, text.clone(), *position));
        }
    }
}

fn call_on_copy(call: &FnCallExpr) -> Option<CallOnCopy> {
    let (root, links) = flatten(call.args.first().filter(|_| is_changer(&call.name))?);
    let is_on_a_constant = outer_name(root).is_some();
    // Nobody expects a change to a call's result to last.
    let is_kept = links.last().map_or(is_on_a_constant, |link| !matches!(link.expression, Expr::MethodCall(..)));
    is_kept.then(|| CallOnCopy { name: call.name.clone(), is_on_a_constant, start: root.start_position() })
}

fn prints_or_compares(node: &ASTNode) -> bool {
    matches!(node, ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _))
        if ["print", "debug", "==", "!="].contains(&call.name.as_str()))
}

/// Whether an entity would make no sense as a direct part of `parent`.
fn needs_a_value(parent: &ASTNode) -> bool {
    match parent {
        ASTNode::Expr(Expr::Index(link, ..)) => !matches!(link.rhs, Expr::StringConstant(..)),
        ASTNode::Expr(Expr::FnCall(call, _)) | ASTNode::Stmt(Stmt::FnCall(call, _)) => {
            call.op_token.is_some() && !["==", "!="].contains(&call.name.as_str())
        }
        ASTNode::Stmt(Stmt::For(..)) => true,
        ASTNode::Stmt(Stmt::Assignment(assignment)) => matches!(assignment.1.lhs, Expr::ThisPtr(_)),
        _ => false,
    }
}

fn operand(expression: &Expr) -> Operand {
    match expression {
        Expr::StringConstant(text, position) => Operand::Text(text.clone(), *position),
        Expr::IntegerConstant(whole, _) => Operand::Whole(*whole),
        Expr::FloatConstant(decimal, position) => Operand::Decimal(**decimal, *position),
        _ if let Some(name) = outer_name(expression) => Operand::Constant(name.clone(), expression.position()),
        Expr::ThisPtr(_) => Operand::This,
        Expr::Map(entries, _) => {
            Operand::Map(entries.0.iter().map(|(key, value)| (key.name.clone(), key.pos, operand(value))).collect())
        }
        _ => Operand::Unknown,
    }
}

/// The links above the last node of `path` in a chain like `a.b[0].c`, nearest first.
fn chain<'a>(path: &'a [ASTNode]) -> impl Iterator<Item = &'a rhai::BinaryExpr> {
    path.iter().rev().skip(1).map_while(|node| match node {
        ASTNode::Expr(Expr::Dot(link, ..) | Expr::Index(link, ..)) => Some(&**link),
        _ => None,
    })
}

/// Chains nest to the right: `this.a.b` is `this . (a . b)`.
fn receiver(node: &Expr, path: &[ASTNode]) -> Receiver {
    match chain(path).find(|link| !std::ptr::eq(&link.lhs, node)) {
        Some(link) if matches!(link.lhs, Expr::ThisPtr(_)) => Receiver::This,
        _ => Receiver::Other,
    }
}

/// If `node` is what an assignment writes: whether that is a plain `=`, and the value.
fn assignment_to<'a>(node: &Expr, path: &'a [ASTNode]) -> Option<(bool, &'a Expr)> {
    let Some(ASTNode::Stmt(Stmt::Assignment(assignment))) = path.iter().rev().nth(1 + chain(path).count()) else {
        return None;
    };
    let mut target = &assignment.1.lhs;
    while let Expr::Dot(link, ..) | Expr::Index(link, ..) = target {
        target = &link.rhs;
    }
    let is_subscript = matches!(node, Expr::Variable(..)) && chain(path).count() > 0;
    (std::ptr::eq(target, node) && !is_subscript).then_some((!assignment.0.is_op_assignment(), &assignment.1.rhs))
}
