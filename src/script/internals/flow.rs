//! Where a piece of script puts its values, as far as their names tell. From this the checks work out whether
//! something holds an array, a map or a function.

use rhai::{ASTNode, Expr, FnCallExpr, ImmutableString, Position, Stmt};

use super::chain::{Node, flatten, outer_name};

/// Rhai's functions that change the value that they are given.
const CHANGERS: &str = "append chop clear crop dedup drain fill_with insert make_lower make_upper mixin pad pop push \
    remove replace retain reverse set shift sort sort_by sort_desc splice trim truncate";

/// Something that holds a value: what has a name, or one of its items.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Holder {
    /// `field`, `function()` for its result, `function variable`, `function 0` for its first argument, ` constant`,
    /// or [`Holder::LITERAL`].
    pub name: String,
    /// How many indices follow the name.
    pub depth: usize,
}

impl Holder {
    /// An array or a map that is written out.
    pub const LITERAL: &str = "[]";

    pub fn named(name: impl Into<String>) -> Holder {
        Holder { name: name.into(), depth: 0 }
    }

    pub fn is_a_constant(&self) -> bool {
        self.name.starts_with(' ')
    }

    fn item(&self) -> Holder {
        Holder { name: self.name.clone(), depth: self.depth + 1 }
    }
}

/// A call on a field or an item, such as `this.foes[0].hurt()` or `push(this.list, 2)`.
pub struct CallOnItem {
    pub name: ImmutableString,
    pub arguments: usize,
    /// The item is the first argument, and not before a dot.
    pub is_bare: bool,
    pub item: Holder,
    /// What the item's chain starts from.
    pub root: Holder,
    /// Where the item's chain starts.
    pub start: Position,
    pub position: Position,
}

#[derive(Default)]
pub struct Flow {
    /// Each holder that is given a value, and where that comes from.
    pub stores: Vec<(Holder, Holder)>,
    /// The bare ones are only those of Rhai's functions that change their argument.
    pub calls_on_items: Vec<CallOnItem>,
    /// It assigns to `this` or to a part of it, or has one of Rhai's functions change that.
    pub changes_this: bool,
    /// Empty outside any function.
    function: String,
}

impl Flow {
    pub(super) fn new(function: &str, parameters: &[ImmutableString], last: Option<&Stmt>) -> Flow {
        let mut flow = Flow { function: function.to_owned(), ..Flow::default() };
        for (index, name) in parameters.iter().enumerate() {
            flow.stores.push((flow.variable(name), flow.variable(&index.to_string())));
        }
        if let Some(Stmt::Expr(result)) = last {
            flow.store(Holder::named(format!("{function}()")), result);
        }
        flow
    }

    /// Looks at the last node of `path`.
    pub(super) fn visit(&mut self, path: &[ASTNode]) {
        match *path {
            [.., ASTNode::Stmt(Stmt::Var(parts, ..))] => self.store(self.variable(&parts.0.name), &parts.1),
            [.., ASTNode::Stmt(Stmt::For(parts, _))] => {
                let list = self.variable(&format!("for {}", parts.0.name));
                self.stores.push((self.variable(&parts.0.name), list.item()));
                self.store(list, &parts.2.expr);
            }
            [.., ASTNode::Stmt(Stmt::Return(Some(result), ..))] => {
                self.store(Holder::named(format!("{}()", self.function)), result)
            }
            [.., ASTNode::Stmt(Stmt::Assignment(parts))] => {
                let (root, links) = flatten(&parts.1.lhs);
                self.changes_this |= matches!(root, Expr::ThisPtr(_));
                let target = self.holder(root, &links);
                let pushes = parts.0.is_op_assignment() && matches!(parts.1.rhs, Expr::Map(..));
                self.store(if pushes { target.item() } else { target }, &parts.1.rhs);
            }
            [.., ASTNode::Stmt(Stmt::FnCall(call, position)) | ASTNode::Expr(Expr::FnCall(call, position))] => {
                self.store_arguments(call);
                if let Some((root, links)) = call.args.first().map(flatten).filter(|_| is_changer(&call.name)) {
                    self.add_call(root, &links, call, true, *position);
                }
            }
            [.., ASTNode::Expr(Expr::Map(entries, _))] => {
                entries.0.iter().for_each(|(key, value)| self.store(Holder::named(key.name.as_str()), value))
            }
            // The rest of a chain was dealt with at its start.
            [.., ASTNode::Expr(Expr::Dot(..) | Expr::Index(..)), _] => {}
            [.., ASTNode::Expr(chain)] => self.visit_methods(chain),
            _ => {}
        }
    }

    fn visit_methods(&mut self, chain: &Expr) {
        let (root, links) = flatten(chain);
        for (index, link) in links.iter().enumerate() {
            let Expr::MethodCall(call, position) = link.expression else { continue };
            self.store_arguments(call);
            self.changes_this |= matches!(root, Expr::ThisPtr(_)) && is_changer(&call.name);
            if let ("push" | "insert" | "pad" | "set", Some(item)) = (call.name.as_str(), call.args.last()) {
                self.store(self.holder(root, &links[..index]).item(), item);
            }
            self.add_call(root, &links[..index], call, false, *position);
        }
    }

    fn add_call(&mut self, root: &Expr, links: &[Node<&Expr>], call: &FnCallExpr, is_bare: bool, position: Position) {
        // Nobody expects a change to a call's result to last, and a plain variable is changed in place.
        let is_an_item = |link: &Node<&Expr>| !matches!(link.expression, Expr::MethodCall(..));
        if links.last().map_or(is_bare && outer_name(root).is_some(), is_an_item) {
            self.calls_on_items.push(CallOnItem {
                name: call.name.clone(),
                arguments: call.args.len(),
                is_bare,
                item: self.holder(root, links),
                root: self.holder(root, &[]),
                start: root.start_position(),
                position,
            });
        }
    }

    fn store_arguments(&mut self, call: &FnCallExpr) {
        for (index, argument) in call.args.iter().enumerate().filter(|_| call.op_token.is_none()) {
            self.store(Holder::named(format!("{} {index}", call.name)), argument);
        }
    }

    fn store(&mut self, target: Holder, value: &Expr) {
        match value {
            Expr::Array(items, _) => items.iter().for_each(|item| self.store(target.item(), item)),
            Expr::Map(entries, _) => entries.0.iter().for_each(|(_, item)| self.store(target.item(), item)),
            _ => {}
        }
        let (root, links) = flatten(value);
        let source = self.holder(root, &links);
        if !target.name.is_empty() {
            self.stores.push((target, source));
        }
    }

    fn variable(&self, name: &str) -> Holder {
        Holder::named(format!("{} {name}", self.function))
    }

    /// Its name is empty if it has none.
    fn holder(&self, root: &Expr, links: &[Node<&Expr>]) -> Holder {
        let named = |node: &Expr| match node {
            _ if let Some(constant) = outer_name(node) => Holder::named(format!(" {constant}")),
            Expr::Variable(variable, ..) => self.variable(&variable.1),
            Expr::Property(property, _) => Holder::named(property.2.as_str()),
            Expr::FnCall(call, _) | Expr::MethodCall(call, _) => Holder::named(format!("{}()", call.name)),
            Expr::Array(..) | Expr::Map(..) => Holder::named(Holder::LITERAL),
            _ => Holder::named(""),
        };
        links.iter().fold(named(root), |holder, link| match link.expression {
            Expr::StringConstant(key, _) => Holder::named(key.as_str()),
            _ if link.is_index => holder.item(),
            other => named(other),
        })
    }
}

pub(super) fn is_changer(name: &str) -> bool {
    CHANGERS.split(' ').any(|changer| changer == name)
}
